#include "core/engine/briefing.hpp"

#include "core/engine/remarks.hpp"
#include "core/queue/delivery.hpp"
#include "core/text/text.hpp"

namespace cmdq::engine {

std::string background_for(store::Store& store, const Task& task) {
  constexpr std::size_t most_bytes = 60'000;
  const std::size_t share =
      std::min<std::size_t>(most_bytes / std::max<std::size_t>(task.after.size(), 1), 8000);
  std::string reports;
  for (const TaskId id : task.after) {
    const auto earlier = reports.size() < 2 * most_bytes ? store.find_task(id) : std::nullopt;
    if (!earlier) {
      continue;
    }
    const std::string reply = earlier->response.value_or("");
    const Conversation& place = earlier->conversation;
    const bool is_elsewhere = work_state_of(*earlier) == WorkState::ready ||
                              work_state_of(*earlier) == WorkState::in_review;
    const bool is_at_hand = std::ranges::count(task.landing.stacked_on, id) > 0;
    reports += "<earlier-task>\nProject: " + place.project() +
               (is_elsewhere && !is_at_hand && place.worktree
                    ? ", where its work is only on the branch " + place.worktree->branch
                    : "") +
               "\nAsked: " + text::opening_line(earlier->prompt, 300) +
               "\nSummary: " + summary_of(*earlier) +
               "\nReport: " + std::string(text::first_bytes(reply, share)) +
               (reply.size() > share ? " […]" : "") + "\n</earlier-task>\n";
  }
  return text::harmless(
      (task.source.note.empty() ? "" : task.source.note + '\n') +
      (reports.empty()
           ? ""
           : "Your task comes after these, which other agents have finished.\n" + reports));
}

}  // namespace cmdq::engine
