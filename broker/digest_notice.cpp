#include "broker/digest_notice.hpp"

#include <algorithm>

#include "core/text/text.hpp"

namespace cmdq::broker {
namespace {

// What is scheduled, spare or stuck does not belong to the batch.
bool has_drained(const Situation& situation, const Decision& decision) {
  return situation.runs.empty() && decision.start.empty() && !situation.switches.paused &&
         !situation.switches.stopped &&
         std::ranges::all_of(situation.waiting, [&](const Candidate& task) {
           const Wait& wait = decision.waits.at(task.id);
           return wait.needs_person || task.is_spare ||
                  (task.start_at && wait.until == task.start_at);
         });
}

Event digest_of(const std::vector<Task>& tasks, WallTime now) {
  constexpr std::size_t most_named = 5;
  std::vector<std::string> needing;
  std::map<std::string, std::size_t> done;
  std::size_t done_count = 0;
  for (const Task& task : tasks) {
    if (task.status == Status::done) {
      ++done_count;
      ++done[describe_assurance(task)];
    } else {
      needing.push_back(label(task.id) + ' ' + std::string(title_of(task)));
    }
  }
  const std::string title = "Digest: " + std::to_string(needing.size()) + " for you, " +
                            std::to_string(done_count) + " Done";
  std::vector<std::string> parts(
      needing.begin(),
      needing.begin() + static_cast<std::ptrdiff_t>(std::min(needing.size(), most_named)));
  for (const auto& [assurance, count] : done) {
    parts.push_back(std::to_string(count) + ' ' + (assurance.empty() ? "handed off" : assurance));
  }
  return {.at = now,
          .kind = EventKind::digest,
          .title = title,
          .detail = text::join(parts, "; ") + ". `cmdq digest` has it all."};
}

}  // namespace

std::optional<Millis> tend_digest(store::Store& store, const Situation& situation,
                                  const Decision& decision, WallTime now) {
  const auto& back_at = situation.budget.back_at;
  const auto oldest =
      back_at || has_drained(situation, decision) ? store.oldest_undigested_end() : std::nullopt;
  if (!oldest) {
    return std::nullopt;
  }
  if (back_at && *oldest >= back_at->last) {
    return std::min<Millis>(back_at->next - now, wall_clock_step);
  }
  std::vector<Task> tasks = store.take_undigested_tasks();
  std::erase_if(tasks, [](const Task& task) {
    return task.status != Status::done && task.status != Status::failed &&
           task.status != Status::needs_input;
  });
  if (tasks.size() > (back_at ? 0U : 1U)) {
    store.insert(digest_of(tasks, now));
  }
  return std::nullopt;
}

}  // namespace cmdq::broker
