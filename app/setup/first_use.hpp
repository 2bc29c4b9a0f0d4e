#pragma once

#include "app/context.hpp"
#include "core/language/refusal.hpp"
#include "core/queue/task.hpp"

// The questions that a person is asked once: what runs may do, whether they may be billed, and how
// much quota to keep.
namespace cmdq::app {

// Thrown by an operation, before it changes anything, if the caller can be asked and has never
// said. The front end asks, passes on the answer, and calls the operation again.
struct LeewayIsOpen : Refusal {
  using Refusal::Refusal;
};
struct BillingIsOpen : Refusal {
  BillingIsOpen(const Message& cause, Agent its_agent) : Refusal(cause), agent(its_agent) {}
  Agent agent;
};

// What runs may do.
enum class Leeway : std::uint8_t { edits, sandbox, everything };

bool is_leeway_chosen(Context& context);
// `everything` needs consent.
void choose_leeway(Context& context, Leeway leeway);
std::string billing_setting(Agent agent);
void choose_billing(Context& context, Agent agent, bool allows);

// For operations that add a task. For a mode that checks nothing, this also records the consent.
void require_permissions_settled(Context& context, const Task& task);
// It starts the client only at an account's first such call, and never for a script.
void require_billing_settled(Context& context, const Task& task, const std::string& home);
// Gives notice if it is plain, without starting a client, that the task will wait for that consent.
void notice_withheld_key(Context& context, const Task& task);

}  // namespace cmdq::app
