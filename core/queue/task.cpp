#include "core/queue/task.hpp"

#include <utility>

namespace cmdq {

std::string label(TaskId id) {
  return '#' + std::to_string(number(id));
}

Message title_of(Status status) {
  constexpr std::array<std::string_view, names_of(Status{}).size()> titles{
      "To Do",     "Queued", "Running", "Waiting for reset", "Interrupted",
      "Needs you", "Done",   "Failed",  "Cancelled"};
  return phrase(titles.at(static_cast<std::size_t>(status)));
}

Message title_of(const Task& task) {
  return task.handed_off && task.status == Status::done ? phrase("Handed off")
                                                        : title_of(task.status);
}

Message describe(const Denial& denial) {
  return message("denied", "denied {}{}", denial.tool, after_colon(denial.subject));
}

bool is_waiting(Status status) {
  return status == Status::queued || status == Status::waiting_limit ||
         status == Status::interrupted;
}

bool is_finished(Status status) {
  return status == Status::done || status == Status::failed || status == Status::cancelled;
}

bool releases_others(const Task& task) {
  return task.status == Status::done && !task.landing.is_taken_back();
}

bool begins_its_session(const Task& task) {
  return !task.targets_session && !task.parent;
}

Stage next_stage(const Task& task) {
  if (!task.prompt_delivered || task.follow_up) {
    return Stage::agent;
  }
  // An edit may have taken the reviewer away. The commit leads on to whatever is due now.
  return task.stage == Stage::review && !task.options.reviewer ? Stage::commit : task.stage;
}

std::optional<Assurance> assurance_of(const Task& task) {
  if (task.status != Status::done || task.handed_off) {
    return std::nullopt;
  }
  if (task.footprint == Footprint::none) {
    return Assurance::no_changes;
  }
  const bool has_passed_to_land =
      task.landing.fate == WorkFate::merged && task.landing.passage == Passage::checked;
  return task.check.has_passed || has_passed_to_land ? Assurance::checked : Assurance::unchecked;
}

std::optional<bool> is_proven(const Task& task) {
  return assurance_of(task) && task.check.has_passed ? task.findings.audit.proven : std::nullopt;
}

Message describe_assurance(const Task& task) {
  const auto assurance = assurance_of(task);
  if (is_proven(task).value_or(false)) {
    return message("proven", "proven");
  }
  if (assurance == Assurance::no_changes) {
    return task.check.has_passed ? message("checked_no_changes", "checked, changed no files")
                                 : message("no_changes", "changed no files");
  }
  if (assurance == Assurance::checked) {
    return message("checked", "checked");
  }
  return assurance ? message("unchecked", "unchecked") : Message();
}

bool awaits_reply(const Task& task) {
  return task.status == Status::needs_input &&
         (task.reason.code() == "question" || task.reason.code() == "blocked");
}

bool has_left_edits(const Task& task) {
  const bool has_stopped = task.status != Status::running && !task.owns_path;
  return has_stopped && task.conversation.task_worktree() == nullptr &&
         !task.findings.left.files.empty();
}

bool has_left_another_branch(const Task& task) {
  const Aftermath& left = task.findings.left;
  return task.conversation.task_worktree() == nullptr && left.branch != left.branch_before;
}

Millis time_in_todo(const Task& task, WallTime now) {
  return std::max(now - task.parked_at.value_or(task.created_at), Millis::zero());
}

bool is_stale(const Task& task, WallTime now) {
  return task.status == Status::todo && time_in_todo(task, now) >= std::chrono::weeks(1);
}

std::string next_message(const Task& task, const std::string& continuation_prompt) {
  if (task.prompt_delivered) {
    return task.follow_up.value_or(continuation_prompt);
  }
  return task.follow_up ? task.prompt + "\n\n" + *task.follow_up : task.prompt;
}

void move_to(Task& task, Conversation conversation) {
  forget_session(task);
  task.conversation = std::move(conversation);
  task.owns_path = false;
  if (is_waiting(task.status)) {
    task.status = Status::queued;
    task.retry_at.reset();
  }
}

void forget_session(Task& task) {
  task.conversation = task.conversation.anew();
  task.targets_session = false;
  task.prompt_delivered = false;
  task.last_follow_up.reset();
  task.last_words.clear();
  task.is_changing_session = false;
}

void conclude(Task& task, Status status, Message reason, WallTime now) {
  task.status = status;
  task.reason = std::move(reason);
  task.stage = status == Status::done ? Stage::agent : task.stage;
  if (status == Status::done && task.unanswered_reply) {
    task.answered_replies += (task.answered_replies.empty() ? "" : "\n\n") + *task.unanswered_reply;
    task.unanswered_reply.reset();
  }
  if (status == Status::done) {
    task.findings.left.files.clear();
    task.findings.left.commit.clear();
  }
  if (status == Status::done || status == Status::cancelled) {
    task.landing.drop_errand();
  }
  task.owns_path = false;
  task.run_now = false;
  task.has_failed = status == Status::failed || (task.has_failed && status != Status::done);
  task.parked_at = status == Status::todo ? std::optional(now) : std::nullopt;
  task.retry_at.reset();
  task.finished_at = is_finished(status) ? std::optional(now) : std::nullopt;
}

}  // namespace cmdq
