#include "core/queue/task.hpp"

#include <utility>

namespace cmdq {

std::string label(TaskId id) {
  return '#' + std::to_string(number(id));
}

std::string_view title_of(Status status) {
  constexpr std::array<std::string_view, names_of(Status{}).size()> titles{
      "To Do",     "Queued", "Running", "Waiting for reset", "Interrupted",
      "Needs you", "Done",   "Failed",  "Cancelled"};
  return titles.at(static_cast<std::size_t>(status));
}

bool is_waiting(Status status) {
  return status == Status::queued || status == Status::waiting_limit ||
         status == Status::interrupted;
}

bool is_finished(Status status) {
  return status == Status::done || status == Status::failed || status == Status::cancelled;
}

std::string next_message(const Task& task, const std::string& continuation_prompt) {
  if (task.prompt_delivered) {
    return task.follow_up.value_or(continuation_prompt);
  }
  return task.follow_up ? task.prompt + "\n\n" + *task.follow_up : task.prompt;
}

void forget_session(Task& task) {
  task.conversation.session_id.reset();
  task.conversation.model.reset();
  task.prompt_delivered = false;
}

void conclude(Task& task, Status status, std::string reason, WallTime now) {
  task.status = status;
  task.reason = std::move(reason);
  task.owns_path = false;
  task.retry_at.reset();
  task.finished_at = is_finished(status) ? std::optional(now) : std::nullopt;
}

}  // namespace cmdq
