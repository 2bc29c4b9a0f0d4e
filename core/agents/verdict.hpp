#pragma once

#include <optional>
#include <string>

#include "core/language/message.hpp"
#include "core/queue/run.hpp"

// The verdicts that are the same for every client.
namespace cmdq::agents {

// How the process ended.
struct Exit {
  std::optional<int> code;  // Unset if its keeper died first, as in a power cut.
  std::string error_output;
};

// A client's message, fit to be a reason.
std::string brief(const std::string& message);

// The same, for one that says it all.
Message client_error(const std::string& words);
outcome::Interrupted stopped_before_result();

outcome::Held held(HoldKind kind, Message reason, Message advice);
outcome::Held client_unusable(Agent agent, const Message& cause);
outcome::Held billing_hold(const Message& said);
outcome::Held outage_hold(const Message& said);
outcome::Held login_hold(Agent agent, const Message& said, const Message& how_to_log_in,
                         bool api_billing);

Outcome judge_without_result(Agent agent, const Exit& exit, bool session_began);

}  // namespace cmdq::agents
