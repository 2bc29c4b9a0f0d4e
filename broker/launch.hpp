#pragma once

#include <optional>

#include "core/agents/adapter.hpp"
#include "core/agents/environment.hpp"
#include "core/attachments/markers.hpp"
#include "core/config/settings.hpp"
#include "core/engine/stage_order.hpp"
#include "core/os/paths.hpp"
#include "core/queue/account.hpp"
#include "core/queue/run.hpp"
#include "core/store/store.hpp"

namespace cmdq::broker {

// How often, and how much, the broker reads of a client's answer to a question.
constexpr Millis answer_check_step{100};
constexpr std::size_t max_answer_bytes = std::size_t{4} << 20U;

// What a run is told, and the attachments that its session has.
struct Briefing {
  attachments::Expansion message;
  attachments::List attachments;
  std::string check;
  engine::RootCommands at_root;
  agents::Sources sources;  // Of its environment.
};

// It may take a while, for a task that has just moved to its fallback agent.
void add_handover_notes(Briefing& briefing, const Task& task, store::Store& store,
                        const os::Paths& paths);

// Gives it the request and the diff. If that cannot be, returns what that means for the task.
std::optional<Outcome> brief_reviewer(Briefing& briefing, const Task& task, store::Store& store,
                                      const os::Paths& paths);

// Tells it what other tasks have left in its checkout. Call it outside a transaction.
void add_news_of_leavings(Briefing& briefing, const Task& task, store::Store& store);

// Starts a stored run under a keeper. If it cannot start, returns what that means for its task.
std::optional<Outcome> launch(const Run& run, const Task& task, const Briefing& briefing,
                              const Account& account, const config::Settings& settings,
                              const os::Paths& paths);

// Returns the client's input if that must stay open until it has answered. Throws
// std::runtime_error if it cannot start.
os::Fd launch_usage_check(const Account& account, const config::Settings& settings,
                          const os::Paths& paths);

// Starts a client under a keeper, with the question as its input. Returns that input, still open.
os::Fd launch_question(agents::Invocation question, const os::RunFiles& files);

// Ends whatever is left of a run whose keeper was killed.
void end_strays(const os::RunFiles& files);

}  // namespace cmdq::broker
