#pragma once

#include "app/context.hpp"
#include "app/sessions/live_sessions.hpp"
#include "core/queue/task.hpp"

namespace cmdq::app {

// In the order in which a person should look at tasks.
enum class Attention : std::uint8_t { needs_you, running, waiting, ready, finished, todo };
constexpr std::array<std::string_view, 6> names_of(Attention /*tag*/) {
  return {"needs_you", "running", "waiting", "ready", "finished", "todo"};
}
Message title_of(Attention attention);
Attention attention_of(const LiveSession& session);

using AttentionGroups = std::map<Attention, std::vector<const TaskOutline*>>;
// `tasks` are as TaskOutlines has them, and keep that order, except that the latest of the finished
// comes first. A chain stays together, with its most pressing step.
AttentionGroups group_by_attention(const std::vector<TaskOutline>& tasks,
                                   const std::optional<std::string>& project,
                                   const std::set<TaskId>& asking = {});
// Those whose runs wait for a permission or an answer.
std::set<TaskId> asking_tasks(Context& context);

// Those with the words in their prompt or a reply, or with that id or tag.
std::set<TaskId> search_tasks(Context& context, const std::string& words);

}  // namespace cmdq::app
