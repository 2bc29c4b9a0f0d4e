#include "core/queue/edits.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/queue/delivery.hpp"

namespace cmdq {
namespace {

void add_once(std::vector<std::string>& rules, const std::string& rule) {
  if (std::ranges::find(rules, rule) == rules.end()) {
    rules.push_back(rule);
  }
}

void add_follow_up(Task& task, const std::string& text) {
  task.follow_up = task.follow_up ? *task.follow_up + "\n\n" + text : text;
}

void check_retry(const Task& task, const RetryOptions& options) {
  if (task.status == Status::todo) {
    refuse(task, message("promote_it", "`cmdq promote {}` queues it.", number(task.id)));
  }
  if (task.status == Status::running) {
    refuse(task,
           message("cancel_first", "let it end, or run `cmdq cancel {}` first.", number(task.id)));
  }
  if (task.status == Status::done && !options.fresh) {
    refuse(task, message("reply_or_redo",
                         "use `cmdq reply {} TEXT` to ask for more, or `cmdq retry {} --fresh` to "
                         "do it all again.",
                         number(task.id), number(task.id)));
  }
  const bool changes_how_it_runs = options.grants_rules() || (task.owns_path && options.fresh);
  if (is_waiting(task.status) && !task.retry_at && !changes_how_it_runs) {
    refuse(task, message("starts_by_itself",
                         "it starts by itself. `cmdq show {}` says what it waits for, and `cmdq "
                         "probe` tries a hold now.",
                         number(task.id)));
  }
}

}  // namespace

void refuse(const Task& task, const Message& explanation) {
  throw Refusal(
      message("wrong_status", "{} is {}: {}", label(task.id), title_of(task.status), explanation));
}

void requeue(Task& task) {
  task.status = Status::queued;
  task.reason = {};
  task.retry_at.reset();
  task.failed_attempts = 0;
  task.times_held = 0;
  task.check.rounds = 0;
  task.handed_off = false;
  task.finished_at.reset();
  task.parked_at.reset();
  task.landing.was_told_of_review = false;
  // Work that only has to land keeps its reply.
  if (next_stage(task) < Stage::commit) {
    task.response.reset();
  }
  task.denials.clear();
  task.findings.was_told_of_objections = false;
  task.findings.was_told_of_loop = false;
  task.findings.has_new_edits = false;
  // The files may have been changed meanwhile, and the check must vouch for them as they are.
  if (task.stage > Stage::check && task.check.has_passed) {
    task.stage = Stage::check;
  } else if (task.stage == Stage::agent) {
    task.findings.report.reset();
  }
}

std::vector<std::string> retry(Task& task, const RetryOptions& options) {
  check_retry(task, options);
  std::vector<std::string> granted = options.allow;
  if (options.allow_denied) {
    for (const Denial& denial : task.denials) {
      for (const std::string& rule : denial.rules) {
        add_once(granted, rule);
      }
    }
    if (granted.empty()) {
      refuse(task,
             message("nothing_to_allow",
                     "it was denied nothing that a rule could allow. Leave out --allow-denied."));
    }
  }
  for (const std::string& rule : granted) {
    add_once(task.options.allow, rule);
  }
  if (options.fresh) {
    forget_session(task);
    task.follow_up = task.unanswered_reply;
    task.answered_replies.clear();
    task.landing.is_approved = false;
    task.landing.account.reset();
  } else if (!granted.empty() && !task.denials.empty()) {
    add_follow_up(task, std::string(tools_now_allowed));
  }
  requeue(task);
  return granted;
}

void reply(Task& task, const std::string& text) {
  if (!is_finished(task.status) && task.status != Status::needs_input) {
    refuse(task, message("reply_after_end",
                         "a reply can follow once it has ended. `cmdq wait {}` waits for that.",
                         number(task.id)));
  }
  if (!task.conversation.session_id && !task.is_changing_session) {
    refuse(task, message("no_session_to_reply",
                         "it never got a session to reply in. `cmdq retry {}` runs it.",
                         number(task.id)));
  }
  // It takes the place of one that was cancelled or blocked before it got through.
  std::string earlier = task.unanswered_reply.value_or("");
  if (task.follow_up && earlier.ends_with(*task.follow_up)) {
    earlier.resize(earlier.size() - task.follow_up->size());
  }
  earlier.erase(earlier.find_last_not_of('\n') + 1);
  task.unanswered_reply =
      earlier.empty() || task.is_changing_session ? text : earlier + "\n\n" + text;
  task.follow_up = text;
  task.landing.is_approved = false;
  requeue(task);
}

void check_editable(const Task& task) {
  if (task.status == Status::running) {
    refuse(task,
           message("park_to_change", "a running task cannot be changed. `cmdq park {}` stops it.",
                   number(task.id)));
  }
  if (task.status == Status::done) {
    refuse(task,
           message("done_cannot_change",
                   "a task that is Done cannot be changed. `cmdq reply {} TEXT` asks for more.",
                   number(task.id)));
  }
}

void schedule(Task& task, std::optional<WallTime> start_at) {
  check_editable(task);
  task.start_at = start_at;
  task.run_now = false;
}

void rewrite(Task& task, std::string prompt) {
  check_editable(task);
  if (prompt != task.prompt) {
    task.prompt = std::move(prompt);
    task.follow_up.reset();
    task.unanswered_reply.reset();
    task.prompt_delivered = false;
  }
}

void accept(Task& task, WallTime now) {
  if (task.status != Status::needs_input) {
    refuse(task, message("nothing_to_accept", "only a task that needs you can be accepted."));
  }
  const Stage stage = next_stage(task);
  const Errand errand = errand_of(task);
  conclude(task, Status::done, message("accepted", "accepted as it was: {}", task.reason), now);
  task.follow_up.reset();
  if (const auto& objections = task.findings.audit.objections; !objections.empty()) {
    std::ranges::copy(objections, std::back_inserter(task.findings.accepted));
    task.check.has_passed = false;  // Not as the person had written it.
  }
  task.landing.is_approved = task.landing.is_approved || stage == Stage::review;
  // What was only a matter of judgement no longer keeps it from landing.
  const bool was_a_doubt = asks_a_model(stage) || stage == Stage::audit;
  if (errand.delivery != Delivery::keep && was_a_doubt && task.runs > 0) {
    send_on(task, errand);
    task.stage = Stage::commit;
  }
}

void cancel(Task& task, WallTime now) {
  if (is_finished(task.status)) {
    refuse(task, message("nothing_to_cancel",
                         "there is nothing to cancel. `cmdq rm {}` deletes it.", number(task.id)));
  }
  conclude(task, Status::cancelled, {}, now);
}

}  // namespace cmdq
