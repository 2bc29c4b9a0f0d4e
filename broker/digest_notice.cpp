#include "broker/digest_notice.hpp"

#include <algorithm>

#include "core/text/text.hpp"

namespace cmdq::broker {
namespace {

// What is scheduled, spare or stuck does not belong to the batch.
bool has_drained(const DecisionInput& input, const Decision& decision) {
  return input.runs.empty() && decision.start.empty() && !input.switches.paused &&
         !input.switches.stopped && std::ranges::all_of(input.waiting, [&](const Candidate& task) {
           const Wait& wait = decision.waits.at(task.id);
           return wait.needs_person || task.is_spare ||
                  (task.start_at && wait.until == task.start_at);
         });
}

Event digest_of(const std::vector<Task>& tasks, WallTime now) {
  constexpr std::size_t most_named = 5;
  std::vector<Message> needing;
  std::map<std::string, std::vector<Message>> done;  // By the code of their assurance.
  for (const Task& task : tasks) {
    if (task.status == Status::done) {
      const Message assurance =
          task.handed_off ? message("handed_off", "handed off") : describe_assurance(task);
      done[std::string(assurance.code())].push_back(assurance);
    } else {
      needing.push_back(joined({verbatim(label(task.id)), title_of(task)}, " "));
    }
  }
  std::vector<Message> parts = needing;
  parts.resize(std::min(parts.size(), most_named));
  for (const auto& [code, alike] : done) {
    parts.push_back(message("so_many", "{} {}", alike.size(), alike.front()));
  }
  return {.at = now,
          .kind = EventKind::digest,
          .title = message("digest_title", "Digest: {} for you, {} Done", needing.size(),
                           tasks.size() - needing.size()),
          .detail = message("digest_detail", "{}. `cmdq digest` has it all.", joined(parts, "; "))};
}

}  // namespace

std::optional<Millis> tend_digest(store::Store& store, const DecisionInput& input,
                                  const Decision& decision, WallTime now) {
  const auto& back_at = input.budget.back_at;
  const auto oldest =
      back_at || has_drained(input, decision) ? store.oldest_undigested_end() : std::nullopt;
  if (!oldest) {
    return std::nullopt;
  }
  if (back_at && *oldest >= back_at->last) {
    return std::min<Millis>(back_at->next - now, wall_clock_step);
  }
  std::vector<Task> tasks = store.take_undigested_tasks();
  std::erase_if(tasks, [](const Task& task) {
    return is_quiet_routine_run(task) ||
           (task.status != Status::done && task.status != Status::failed &&
            task.status != Status::needs_input);
  });
  if (tasks.size() > (back_at ? 0U : 1U)) {
    store.insert(digest_of(tasks, now));
  }
  return std::nullopt;
}

}  // namespace cmdq::broker
