#include "core/queue/delivery.hpp"

#include <utility>

#include "core/queue/edits.hpp"

namespace cmdq {
namespace {

Message describe_merge(const Task& task) {
  if (task.landing.passage == Passage::by_hand) {
    return message("merged_by_hand", "merged by hand");
  }
  return task.landing.passage == Passage::unchecked && task.check.has_passed
             ? message("merged_unchecked", "merged unchecked")
             : message("is_merged", "merged");
}

}  // namespace

Errand errand_of(const Task& task) {
  return task.landing.errand.value_or(Errand{task.options.delivery});
}

std::optional<Stage> stage_after_commit(const Task& task) {
  if (task.options.reviewer && !task.landing.is_approved && task.footprint != Footprint::none) {
    return Stage::review;
  }
  return errand_of(task).delivery == Delivery::keep ? std::nullopt : std::optional(Stage::land);
}

void send_on(Task& task, const Errand& errand) {
  auto report = task.findings.report;
  auto response = task.response;
  requeue(task);
  task.findings.report = std::move(report);
  task.response = std::move(response);
  task.follow_up.reset();
  task.prompt_delivered = true;
  task.landing.errand = errand;
  task.landing.fate = WorkFate::open;
  task.stage = stage_after_commit(task).value_or(Stage::commit);
}

bool is_stuck_on_its_way(const Task& task) {
  return task.status == Status::needs_input && next_stage(task) > Stage::commit;
}

bool only_has_to_land(const Task& task) {
  return task.status == Status::needs_input && next_stage(task) == Stage::land;
}

void keep_account(Task& task) {
  if (const auto& report = task.findings.report; report && !task.landing.account) {
    task.landing.account = {report->summary, task.response.value_or("")};
  }
}

bool may_repair(const Task& task, int rounds_allowed) {
  return errand_of(task).may_repair && task.conversation.session_id &&
         (task.landing.is_repairing ? task.check.rounds : 0) < rounds_allowed;
}

// Repairs and the failed checks between them draw on one allowance, which is whole at the first.
void begin_repair(Task& task, std::string request) {
  keep_account(task);
  task.check.rounds = std::exchange(task.landing.is_repairing, true) ? task.check.rounds + 1 : 1;
  task.follow_up = std::move(request);
}

void pass_on_review(Task& task) {
  keep_account(task);
  task.landing.was_told_of_review = true;
  task.follow_up =
      "A reviewer has read the request and your changes, and objects. Put right what is wrong. "
      "Where the reviewer is mistaken, leave it and say why. The findings:\n\n" +
      task.landing.review;
}

void restore_account(Task& task) {
  auto& report = task.findings.report;
  if (const auto& account = task.landing.account;
      account && report && report->claim == Claim::done) {
    report->summary = account->summary;
    task.response = account->reply + "\n\n" + task.response.value_or("");
  }
}

Task as_reviewer(const Task& task) {
  const AgentAccount reviewer = task.options.reviewer.value_or(AgentAccount());
  Task reading{.id = task.id, .conversation = task.conversation.anew()};
  reading.conversation.agent = reviewer.agent;
  reading.conversation.account = reviewer.account;
  reading.options.search_path = task.options.search_path;
  reading.options.permission_mode = traits_of(reviewer.agent).read_only_mode;
  if (reviewer.agent == task.conversation.agent) {
    reading.options.executable = task.options.executable;
  }
  return reading;
}

std::string review_request(const Task& task) {
  std::string request =
      "Another agent was given the request below, and has made the changes below. They are in the "
      "files of this directory, and are about to be merged. Review them, and change nothing. "
      "Object "
      "only to what must not be merged: a fault, a risk, or a part of the request that is not "
      "done. "
      "Matters of taste are no objection.\n\n<request>\n" +
      task.prompt;
  for (const std::string& reply : {task.answered_replies, task.unanswered_reply.value_or("")}) {
    request += reply.empty() ? "" : "\n\n" + reply;
  }
  request += "\n</request>\n\n";
  if (task.landing.was_told_of_review) {
    request += "<earlier-findings>\n" + task.landing.review +
               "\n</earlier-findings>\n\n<authors-answer>\n" + task.response.value_or("") +
               "\n</authors-answer>\n\n";
  }
  return request;
}

std::string news_of_its_work(const Task& task) {
  return task.landing.is_taken_back()
             ? "The person has taken your earlier changes back, so the files no longer have them.\n"
             : "";
}

void reopen(Task& task) {
  Landing& landing = task.landing;
  if (landing.is_taken_back()) {
    landing.forget(landing.latest_patches());
    task.footprint = landing.patches.empty() ? Footprint::none : task.footprint;
  }
  if (std::exchange(landing.fate, WorkFate::open) != WorkFate::open) {
    landing.pull_request.reset();
    landing.notes.clear();
  }
}

std::optional<WorkState> work_state_of(const Task& task) {
  switch (task.landing.fate) {
    case WorkFate::merged:
      return WorkState::merged;
    case WorkFate::discarded:
      return WorkState::discarded;
    case WorkFate::undone:
      return WorkState::undone;
    case WorkFate::nothing_to_land:
      return std::nullopt;
    case WorkFate::open:
      break;
  }
  if (task.status != Status::done || task.conversation.task_worktree() == nullptr) {
    return std::nullopt;
  }
  if (const auto& request = task.landing.pull_request; request && !request->url.empty()) {
    return WorkState::in_review;
  }
  return task.footprint == Footprint::none ? std::nullopt : std::optional(WorkState::ready);
}

Message describe_result(const Task& task) {
  const auto state = work_state_of(task);
  if (!state) {
    return describe_assurance(task);
  }
  const std::array words{message("is_ready", "ready"), message("is_in_review", "in review"),
                         describe_merge(task), message("is_discarded", "discarded"),
                         message("is_undone", "undone")};
  return joined({describe_assurance(task), words.at(static_cast<std::size_t>(*state))}, ", ");
}

}  // namespace cmdq
