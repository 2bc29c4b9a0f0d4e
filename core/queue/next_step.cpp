#include "core/queue/next_step.hpp"

#include <algorithm>

#include "core/queue/delivery.hpp"

namespace cmdq {
namespace {

NextStep after_failure(const Task& task) {
  const auto id = number(task.id);
  if (task.reason.code() != "request_too_long") {
    return {
        task.started_at ? Move::logs : Move::retry,
        message("see_logs_or_retry",
                "`cmdq logs {}` shows what happened, and `cmdq retry {}` tries again.", id, id)};
  }
  if (task.is_changing_session && task.unanswered_reply) {
    return {Move::reply, message("send_shorter_reply",
                                 "`cmdq reply {} TEXT` sends a shorter one in its place.", id)};
  }
  return {Move::edit, message("shorten_prompt",
                              "`cmdq edit {}` can shorten it, or `--model` name a larger model; "
                              "then run `cmdq retry {}`.",
                              id, id)};
}

// Its advice leads up to the offer to accept the task.
NextStep to_unblock(const Task& task) {
  const auto id = number(task.id);
  if (next_stage(task) == Stage::review) {
    return {
        Move::show,
        message("judge_review",
                "`cmdq show {}` has the review, and `cmdq reply {} TEXT` goes back to its author;",
                id, id)};
  }
  if (next_stage(task) == Stage::commit) {
    return {Move::reply, message("mend_worktree",
                                 "`cmdq reply {} TEXT` can have its agent put that right; or do so "
                                 "yourself, and run `cmdq retry {}`.",
                                 id, id)};
  }
  if (next_stage(task) == Stage::audit) {
    return {
        Move::diff,
        message("judge_weakening",
                "`cmdq diff {}` shows the change, and `cmdq reply {} TEXT` goes back to its agent;",
                id, id)};
  }
  if (next_stage(task) == Stage::check) {
    const Message granting =
        has_grantable_denial(task)
            ? message("or_allow_denied", " (--allow-denied grants what it was denied)")
            : Message();
    return {Move::logs, message("mend_check",
                                "`cmdq logs {}` has the output. `cmdq retry {}` checks again, with "
                                "new rounds{}, and `cmdq reply {} TEXT` goes back to its agent;",
                                id, id, granting, id)};
  }
  if (has_grantable_denial(task)) {
    return {Move::allow_denied, message("allow_denied",
                                        "`cmdq retry {} --allow-denied` allows that and continues "
                                        "(add --remember for the whole project);",
                                        id)};
  }
  if (awaits_reply(task)) {
    return {Move::reply,
            message("answer_it",
                    "`cmdq result {}` has all that it said, and `cmdq reply {} TEXT` answers it;",
                    id, id)};
  }
  if (!task.denials.empty()) {
    const Message cause =
        !traits_of(task.conversation.agent).has_permission_rules
            ? message("sandbox_forbids", "Codex's sandbox forbids that.")
            : message(
                  "no_rule_helps",
                  "No exact rule gets that through; your own deny rules or hooks may forbid it.");
    return {Move::reply, message("ask_another_way",
                                 "{} `cmdq reply {} TEXT` can ask for another way;", cause, id)};
  }
  return {Move::reply, message("reply_or_retry",
                               "`cmdq reply {} TEXT` or `cmdq retry {}` continues it;", id, id)};
}

NextStep when_it_needs_you(const Task& task) {
  const auto id = number(task.id);
  if (task.reason.code() == "time_cap" || task.reason.code() == "quota_cap") {
    return {
        Move::retry,
        message(
            "grant_again",
            "`cmdq retry {}` grants as much again, and `cmdq diff {}` shows how far it has got.",
            id, id)};
  }
  if (task.reason.code() == "session_full") {
    return {Move::show,
            message("compact_session",
                    "Open the session and have its client compact it, then run `cmdq retry {}`. "
                    "`cmdq retry {} --fresh` sends only the task's own prompt to a new session.",
                    id, id)};
  }
  if (!task.conversation.session_id && task.denials.empty() && next_stage(task) == Stage::agent) {
    return {Move::retry, message("then_retry", "`cmdq retry {}` then runs it.", id)};
  }
  if (next_stage(task) == Stage::land) {
    return {Move::retry, message("land_again",
                                 "`cmdq logs {}` has the output. `cmdq retry {}` tries again, with "
                                 "new rounds, and `cmdq discard {}` drops its work.",
                                 id, id, id)};
  }
  const NextStep step = to_unblock(task);
  return {
      step.move,
      joined({step.advice, message("or_accept", "`cmdq accept {}` takes it as it is.", id)}, " ")};
}

}  // namespace

NextStep next_step_for(const Task& task, bool has_diff) {
  const auto id = number(task.id);
  if (task.status == Status::todo) {
    return {Move::promote, message("promote_it", "`cmdq promote {}` queues it.", id)};
  }
  if (task.status == Status::failed) {
    return after_failure(task);
  }
  if (task.status == Status::needs_input) {
    return when_it_needs_you(task);
  }
  if (task.status == Status::done && work_state_of(task) == WorkState::ready) {
    return {Move::merge,
            message("merge_it", "`cmdq diff {}` shows its work, and `cmdq merge {}` brings it in.",
                    id, id)};
  }
  if (work_state_of(task) == WorkState::in_review) {
    return {Move::show,
            message("follow_up_on_it",
                    "`cmdq pr {} --follow-up` gives its agent the failed checks and the comments.",
                    id)};
  }
  if (task.status != Status::done || task.handed_off) {
    return {};
  }
  return {has_diff ? Move::diff : Move::result};
}

bool has_grantable_denial(const Task& task) {
  return std::ranges::any_of(task.denials, [&](const Denial& denial) {
    return !denial.rules.empty() &&
           std::ranges::count(task.options.allow, denial.rules.front()) == 0;
  });
}

std::string as_command(Move move, TaskId task) {
  constexpr std::array verbs{"show",    "logs", "result", "diff",  "merge",
                             "promote", "edit", "reply",  "retry", "retry"};
  const std::string command =
      verbs.at(static_cast<std::size_t>(move)) + (' ' + std::to_string(number(task)));
  if (move == Move::allow_denied) {
    return command + " --allow-denied";
  }
  return move == Move::reply ? command + " TEXT" : command;
}

}  // namespace cmdq
