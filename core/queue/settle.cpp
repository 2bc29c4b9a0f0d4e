#include "core/queue/settle.hpp"

#include <algorithm>
#include <utility>

#include "core/queue/delivery.hpp"
#include "core/queue/terminal.hpp"

namespace cmdq {
namespace {

constexpr int failures_that_hold_account = 3;
constexpr int exit_no_such_program = 127;
constexpr Seconds quick_failure{15};
constexpr Seconds between_tries_to_land{10};

void wait_as(Task& task, Status status, Message reason) {
  task.status = status;
  task.reason = std::move(reason);
}

Message describe(const std::vector<Denial>& denials) {
  const Message first = describe(denials.front());
  return denials.size() > 1 ? with_more(first, denials.size() - 1) : first;
}

// What cmdq itself has found wrong, or else what the command has said.
Message cause_of_failure(const Task& task, const Ending& ending) {
  return after_colon(task.findings.trouble.empty() ? verbatim(ending.exit.telling_line)
                                                   : task.findings.trouble);
}

void go_on_to(Stage stage, Task& task, const Ending& ending) {
  task.stage = stage;
  if (ending.stop_reason == StopReason::parked) {
    conclude(task, Status::todo, {}, ending.at);
  } else {
    task.run_now = ending.was_manual;
    wait_as(task, Status::queued, {});
  }
}

void wrap_up(Task& task, const Ending& ending) {
  task.findings.audit.objections.clear();
  if (task.conversation.task_worktree()) {
    go_on_to(Stage::commit, task, ending);
  } else {
    conclude(task, Status::done, {}, ending.at);
  }
}

void deliver(Task& task, const Ending& ending) {
  const auto stage = stage_after_commit(task);
  stage ? go_on_to(*stage, task, ending) : conclude(task, Status::done, {}, ending.at);
}

// Why a run that has ended in good order is still no finished work.
std::optional<Message> why_unfinished(const Task& task, bool has_check) {
  const auto& report = task.findings.report;
  const bool has_changed_files = !task.findings.left.files.empty();
  if (report && report->claim != Claim::done) {
    return report->claim == Claim::question
               ? message("question", "it asks: {}", report->cause)
               : message("blocked", "it is blocked: {}", report->cause);
  }
  if (!task.denials.empty() && (!task.findings.has_new_edits || (!report && !has_check))) {
    return describe(task.denials);
  }
  if (!report && !has_check && !has_changed_files) {
    return message("no_report", "it gave no report, and is not known to have changed a file");
  }
  return std::nullopt;
}

struct ApplyOutcome {
  Task& task;
  const Ending& ending;

  void operator()(const outcome::Done& /*done*/) const {
    task.prompt_delivered = true;
    task.follow_up.reset();
    if (auto reason = why_unfinished(task, !ending.check.empty())) {
      task.stage = Stage::agent;
      conclude(task, Status::needs_input, std::move(*reason), ending.at);
    } else if (ending.check.empty() &&
               (!ending.has_check_at_root || ending.stage != Stage::agent)) {
      wrap_up(task, ending);
    } else {
      go_on_to(Stage::check, task, ending);
    }
  }

  void operator()(const outcome::NeedsInput& needs) const {
    conclude(task, Status::needs_input, needs.reason, ending.at);
  }

  void operator()(const outcome::Held& held) const {
    wait_as(task, held.obstacle.resets() ? Status::waiting_limit : Status::queued,
            held.obstacle.reason);
    if (held.alone) {
      task.retry_at = ending.at + backoff(task.times_held);
    }
  }

  void operator()(const outcome::Transient& error) const {
    try_again(Status::queued, error.reason);
  }

  void operator()(const outcome::Interrupted& crash) const {
    try_again(Status::interrupted, crash.reason);
  }

  void operator()(const outcome::SessionMissing& /*missing*/) const {
    // A follow-up or a later step means nothing in a new session, and the work before it should
    // not be redone without being asked for.
    if ((task.prompt_delivered && task.follow_up) ||
        (!begins_its_session(task) && task.conversation.session_id)) {
      conclude(task, Status::needs_input,
               message("session_gone",
                       "its session no longer exists; `cmdq retry {} --fresh` starts over",
                       number(task.id)),
               ending.at);
    } else if (task.conversation.session_id) {
      forget_session(task);
      wait_as(task, Status::interrupted,
              message("session_lost", "its session was lost, so it starts again"));
    } else {
      try_again(Status::interrupted,
                message("new_session_lost", "the client lost the new session"));
    }
  }

  void operator()(const outcome::SessionBusy& /*busy*/) const {
    wait_as(task, Status::queued,
            message("session_busy", "its session is open in another process"));
    task.retry_at = ending.at + backoff(1);
  }

  void operator()(const outcome::ContextFull& /*full*/) const {
    const bool has_history =
        ending.facts.served || !task.last_words.empty() || !begins_its_session(task);
    if (task.targets_session && task.last_words.empty()) {
      // The request leans on a conversation of the person's, of which cmdq knows nothing.
      conclude(task, Status::needs_input,
               message("session_full", "its session has outgrown the model's context"), ending.at);
    } else if (task.is_changing_session || !has_history) {
      const bool was_changing = task.is_changing_session;
      start_a_new_session();  // Or a shorter request would be added to the long one.
      task.is_changing_session = was_changing;
      conclude(task, Status::failed,
               message("request_too_long",
                       "its request is too long for the model, even in a new session"),
               ending.at);
    } else {
      start_a_new_session();
      task.is_changing_session = true;
      try_again(
          Status::queued,
          message("changing_session",
                  "its session has outgrown the model's context, so it goes on in a new one"));
      task.retry_at.reset();
    }
  }

  void start_a_new_session() const {
    std::string last_words = std::move(task.last_words);
    forget_session(task);
    task.last_words = std::move(last_words);
    task.follow_up = task.unanswered_reply ? task.unanswered_reply : task.follow_up;
  }

  void operator()(const outcome::Failed& failure) const {
    conclude(task, Status::failed, failure.reason, ending.at);
  }

  void try_again(Status status, const Message& reason) const {
    const Message attempt =
        message("attempt", "(attempt {} of {})", ++task.failed_attempts, ending.max_attempts);
    if (task.failed_attempts >= ending.max_attempts) {
      conclude(task, Status::failed, joined({reason, attempt}, " "), ending.at);
    } else {
      wait_as(task, status, joined({reason, attempt}, " "));
      task.retry_at = ending.at + backoff(task.failed_attempts);
    }
  }
};

void settle_loop(Task& task, const Ending& ending) {
  if (std::exchange(task.findings.was_told_of_loop, true)) {
    conclude(task, Status::needs_input,
             message("looping", "it keeps repeating a call with the same result: {}",
                     ending.facts.repeated_call),
             ending.at);
  } else {
    task.follow_up = std::string(loop_reminder) + ending.facts.repeated_call;
    go_on_to(Stage::agent, task, ending);
  }
}

void apply_stop(Task& task, StopReason reason, const Ending& ending) {
  switch (reason) {
    case StopReason::cancelled:
      conclude(task, Status::cancelled, {}, ending.at);
      break;
    case StopReason::parked:
      conclude(task, Status::todo, {}, ending.at);
      break;
    case StopReason::handed_off:
      if (has_unsent_text(task)) {
        wait_as(task, Status::queued, {});  // The terminal begins with that text.
      } else {
        hand_off(task, ending.at);
      }
      break;
    case StopReason::stalled:
      std::visit(ApplyOutcome{task, ending}, ending.outcome);
      break;
    case StopReason::shutdown:
      wait_as(task, Status::interrupted, message("was_stopped", "cmdq was stopped"));
      break;
    case StopReason::held:
      wait_as(task, Status::waiting_limit, message("stopped_at_limit", "stopped at a usage limit"));
      break;
    case StopReason::budget:
      wait_as(task, Status::waiting_limit,
              message("stopped_at_budget", "stopped at a budget's ceiling"));
      break;
    case StopReason::capped:
      wait_as(task, Status::queued, {});  // enforce_caps() has the last word.
      break;
    case StopReason::silent:
      conclude(task, Status::failed,
               message("silent", "no output for {} s (run.silence_timeout_secs)",
                       ending.watchdogs.silence.count()),
               ending.at);
      break;
    case StopReason::too_long:
      conclude(task, Status::failed,
               message("too_long", "ran longer than {} s (run.max_duration_secs)",
                       ending.watchdogs.duration.count()),
               ending.at);
      break;
    case StopReason::never_started:
      ApplyOutcome{task, ending}.try_again(
          Status::interrupted,
          message("never_started",
                  "the client did not start within {} s (run.startup_timeout_secs)",
                  ending.watchdogs.start_up.count()));
      break;
    case StopReason::looping:
      settle_loop(task, ending);
      break;
    case StopReason::lingering:
      ApplyOutcome{task, ending}.try_again(
          Status::interrupted,
          message("lingering", "ended as it began more work after its result"));
      break;
  }
}

// The client prints an event a moment before it saves it. If that moment loses a first prompt the
// session goes missing, which is noticed; a lost follow-up would not be, so it is kept as a
// reminder.
void record_delivery(Task& task, const Outcome& outcome) {
  const auto* crash = std::get_if<outcome::Interrupted>(&outcome);
  task.prompt_delivered = true;
  task.last_follow_up = task.follow_up ? task.follow_up : task.last_follow_up;
  if (crash == nullptr || !crash->abruptly) {
    task.follow_up.reset();
  } else if (task.follow_up && !task.follow_up->starts_with(cut_off_reminder)) {
    task.follow_up->insert(0, cut_off_reminder);
  }
}

// "exit code 1", or "no end within 1800 s (run.check_timeout_secs)".
Message describe_failure(const Ending& ending) {
  return ending.stop_reason == StopReason::too_long
             ? message("check_timed_out", "no end within {} s (run.check_timeout_secs)",
                       ending.watchdogs.duration.count())
             : message("exit_code", "exit code {}", ending.exit.code.value_or(0));
}

void settle_failed_check(Task& task, const Ending& ending) {
  const int code = ending.stop_reason ? 0 : ending.exit.code.value_or(0);
  const Message cause = cause_of_failure(task, ending);

  if (code == exit_cannot_start || code == exit_no_such_program) {
    conclude(task, Status::needs_input,
             message("check_cannot_start", "its check cannot start{}", cause), ending.at);
  } else if (task.check.rounds >= ending.check_rounds) {
    conclude(task, Status::needs_input,
             message("check_failed", "its check still fails, with {}{}", describe_failure(ending),
                     cause),
             ending.at);
  } else {
    ++task.check.rounds;
    task.follow_up = "The check `" + task.check.command + "` failed, with " +
                     describe_failure(ending).english() +
                     ". Fix the cause without weakening the check. It runs again when you finish. "
                     "Its output:\n\n" +
                     ending.exit.output;
    go_on_to(Stage::agent, task, ending);
  }
}

// With no command, the check has been taken away meanwhile, or only the repository has one.
void settle_passed_check(Task& task, const Ending& ending) {
  task.check.has_passed = !task.check.command.empty();
  if (task.findings.audit.is_due) {
    go_on_to(Stage::audit, task, ending);
  } else if (task.check.has_passed) {
    wrap_up(task, ending);
  } else {
    ApplyOutcome{task, ending}(outcome::Done());
  }
}

// Before work that is to land by itself spends a round, the audit finds out whether its target is
// red.
void settle_first_look_at_failure(Task& task, const Ending& ending) {
  const int code = ending.exit.code.value_or(0);
  if (errand_of(task).delivery != Delivery::merge || task.check.rounds > 0 || ending.stop_reason ||
      code == exit_cannot_start || code == exit_no_such_program) {
    settle_failed_check(task, ending);
    return;
  }
  task.landing.failure = {code, ending.exit.output, ending.exit.telling_line};
  go_on_to(Stage::audit, task, ending);
}

void settle_audit(Task& task, const Ending& ending) {
  Findings& findings = task.findings;
  if (std::exchange(findings.audit.is_due, false)) {
    findings.audit.notes.push_back(
        message("audit_cut_off", "the extra checks could not be tried: they were cut off"));
  }
  const std::vector<Objection>& objections = findings.audit.objections;
  if (objections.empty()) {
    wrap_up(task, ending);
  } else if (std::exchange(findings.was_told_of_objections, true)) {
    conclude(task, Status::needs_input,
             message("check_weakened", "its check passes only because {}", describe(objections, 3)),
             ending.at);
  } else {
    task.follow_up = "The check passes only because " + describe(objections, 20).english() +
                     ". Undo that, and fix the cause instead. If the request called for it, leave "
                     "it and say why, and a person will decide.";
    go_on_to(Stage::agent, task, ending);
  }
}

void settle_setback(Task& task, const Setback& setback, const Ending& ending) {
  if (setback.will_pass) {
    wait_as(task, Status::queued, setback.reason);
    task.retry_at = ending.at + between_tries_to_land;
  } else if (!setback.request.empty() && may_repair(task, ending.check_rounds)) {
    begin_repair(task, setback.request);
    go_on_to(Stage::agent, task, ending);
  } else {
    conclude(task, Status::needs_input, setback.reason, ending.at);
  }
}

Message describe_stage_failure(Stage stage, const Message& how, const Message& cause) {
  if (stage == Stage::land) {
    return message("landing_failed", "its work has not landed{}{}", how, cause);
  }
  return stage == Stage::setup
             ? message("setup_failed", "its worktree could not be prepared{}{}", how, cause)
             : message("commit_failed", "its work could not be committed{}{}", how, cause);
}

void settle_by_exit_code(Task& task, const Ending& ending) {
  const bool has_passed = ending.exit.code == 0 && !ending.stop_reason;
  if (ending.stage == Stage::audit) {
    settle_audit(task, ending);
  } else if (!has_passed && ending.stage == Stage::check) {
    settle_first_look_at_failure(task, ending);
  } else if (!has_passed) {
    const Message how = ending.exit.code == exit_cannot_start
                            ? Message()
                            : message("with_ending", ", with {}", describe_failure(ending));
    conclude(task, Status::needs_input,
             describe_stage_failure(ending.stage, how, cause_of_failure(task, ending)), ending.at);
  } else if (ending.stage == Stage::setup) {
    go_on_to(task.stage, task, ending);
  } else if (ending.stage == Stage::check) {
    settle_passed_check(task, ending);
  } else if (ending.stage == Stage::commit) {
    deliver(task, ending);
  } else {
    conclude(task, Status::done, {}, ending.at);
  }
}

// Such a stage is run again. A check whose own command is killed has failed, since its tests may be
// the cause.
bool was_cut_off(const Task& task, const Ending& ending) {
  if (!ending.exit.code) {
    return true;
  }
  const bool has_no_verdict = ending.stage == Stage::audit && task.findings.audit.is_due;
  const bool was_killed = ending.stage == Stage::check
                              ? task.findings.trouble.mentions("git_killed")
                              : ending.exit.code == exit_killed;
  return !ending.stop_reason && (has_no_verdict || was_killed);
}

// What keeps happening is no accident. The agent has not failed, and its work is whole.
void settle_cut_off(Task& task, const Ending& ending) {
  const bool had_failed = task.has_failed;
  std::visit(ApplyOutcome{task, ending}, ending.outcome);
  if (task.status == Status::failed &&
      std::holds_alternative<outcome::Interrupted>(ending.outcome)) {
    task.has_failed = had_failed;
    conclude(task, Status::needs_input, joined({task.reason, cause_of_failure(task, ending)}),
             ending.at);
  }
}

void settle_stage(Task& task, const Ending& ending) {
  const auto setback = std::exchange(task.landing.setback, std::nullopt);
  if (ending.stage == Stage::land && task.landing.fate == WorkFate::merged) {
    conclude(task, Status::done, {}, ending.at);  // Whatever has stopped the run came too late.
    return;
  }
  const auto failure = ending.stage == Stage::audit
                           ? std::exchange(task.landing.failure, std::nullopt)
                           : std::nullopt;
  if (failure) {
    task.stage = Stage::check;
    task.findings.trouble = {};
  }
  if (ending.stop_reason && ending.stop_reason != StopReason::too_long) {
    apply_stop(task, *ending.stop_reason, ending);
  } else if (setback) {
    settle_setback(task, *setback, ending);
  } else if (failure) {
    Ending of_check = ending;
    of_check.stop_reason.reset();
    of_check.exit = {failure->code, failure->output, failure->telling_line};
    settle_failed_check(task, of_check);
  } else if (was_cut_off(task, ending)) {
    settle_cut_off(task, ending);
  } else {
    settle_by_exit_code(task, ending);
  }
}

bool result_stands(const Ending& ending) {
  if (ending.stop_reason == StopReason::cancelled || ending.facts.activity != Activity::finished) {
    return false;
  }
  return ending.stop_reason == StopReason::lingering ||
         std::holds_alternative<outcome::Done>(ending.outcome);
}

void take_verdict(Task& task, const AgentReport& verdict, const Ending& ending) {
  task.landing.review = ending.quoted_reply;
  task.landing.is_approved = verdict.claim == Claim::done;
  if (task.landing.is_approved) {
    deliver(task, ending);
  } else if (task.landing.was_told_of_review || !task.conversation.session_id) {
    conclude(task, Status::needs_input,
             message("reviewer_objects", "its reviewer still objects: {}", verdict.cause),
             ending.at);
  } else {
    pass_on_review(task);
    go_on_to(Stage::agent, task, ending);
  }
}

// Nothing of the reviewer's session is the task's own, and its failure does not fail the work.
void settle_review(Task& task, const Ending& ending) {
  const Outcome& outcome = ending.outcome;
  const bool is_stopped = ending.stop_reason && !result_stands(ending);
  const bool will_pass = std::holds_alternative<outcome::Held>(outcome) ||
                         std::holds_alternative<outcome::Transient>(outcome) ||
                         std::holds_alternative<outcome::Interrupted>(outcome);
  if (is_stopped && ending.stop_reason != StopReason::looping &&
      ending.stop_reason != StopReason::stalled) {
    apply_stop(task, *ending.stop_reason, ending);
  } else if (will_pass && ending.stop_reason != StopReason::looping) {
    std::visit(ApplyOutcome{task, ending}, outcome);
  } else if (ending.facts.report && std::holds_alternative<outcome::Done>(outcome)) {
    take_verdict(task, *ending.facts.report, ending);
  } else {
    const auto* failure = std::get_if<outcome::Failed>(&outcome);
    conclude(task, Status::failed, failure != nullptr ? failure->reason : Message(), ending.at);
  }
  if (task.status == Status::failed) {
    task.has_failed = false;
    conclude(task, Status::needs_input,
             message("no_review", "its reviewer gave no verdict{}", after_colon(task.reason)),
             ending.at);
  }
}

}  // namespace

void begin_run(Task& task, Stage stage, WallTime now) {
  task.status = Status::running;
  task.handed_off = false;
  task.reason = {};
  task.findings.trouble = {};
  task.owns_path = true;
  task.run_now = false;
  task.start_at.reset();
  task.retry_at.reset();
  task.started_at = task.started_at.value_or(now);
  if (stage == Stage::agent) {
    ++task.runs;
    task.stage = Stage::agent;
    reopen(task);
  }
  task.landing.setback.reset();
  if (stage == Stage::agent || stage == Stage::check) {
    task.check.has_passed = false;
    task.landing.failure.reset();
    // Objections stand until the next check, so that a person can accept them meanwhile.
    task.findings.audit =
        stage == Stage::agent ? Audit{.objections = task.findings.audit.objections} : Audit();
  }
}

bool absorb(Task& task, const Facts& facts) {
  bool news = false;
  const auto learn = [&](std::optional<std::string>& known,
                         const std::optional<std::string>& seen) {
    if (seen && seen != known) {
      known = seen;
      news = true;
    }
  };
  learn(task.conversation.session_id, facts.session_id);
  learn(task.conversation.model, facts.model);
  if (facts.served && task.is_changing_session) {
    task.is_changing_session = false;
    news = true;
  }
  if (facts.served && task.handover && task.handover->is_pending) {
    task.handover->is_pending = false;
    task.denials.clear();  // The new agent starts over, under rules of its own.
    news = true;
  }
  return news;
}

std::optional<Obstacle> count_unexplained_failure(Account& account, Outcome& outcome,
                                                  const Facts& facts, Millis run_time) {
  const auto* failure = std::get_if<outcome::Failed>(&outcome);
  if (failure == nullptr || !failure->unexplained || facts.served || run_time > quick_failure) {
    account.unexplained_failures = 0;
    return std::nullopt;
  }
  if (++account.unexplained_failures < failures_that_hold_account) {
    return std::nullopt;
  }
  Obstacle obstacle{
      .kind = HoldKind::setup,
      .reason = message("runs_keep_failing", "runs keep failing at once: {}", failure->reason),
      .advice = message("check_client",
                        "Check that the client works in a terminal, then run `cmdq probe`.")};
  if (account.unexplained_failures > failures_that_hold_account) {
    outcome = outcome::Held{obstacle};
  }
  return obstacle;
}

bool is_held_alone(const Task& task, const Obstacle& obstacle, const Facts& facts,
                   const std::vector<Hold>& holds) {
  if (facts.is_own_fault) {
    return true;
  }
  return task.times_held > 0 && !obstacle.resets() && !facts.served &&
         std::ranges::count(holds, task.conversation.account, &Hold::account) == 0;
}

void settle(Task& task, const Ending& ending) {
  task.footprint = std::max(task.footprint, ending.footprint);
  if (!asks_a_model(ending.stage)) {
    settle_stage(task, ending);
    return;
  }
  const auto* held = std::get_if<outcome::Held>(&ending.outcome);
  const bool held_again = held != nullptr && !held->obstacle.resets() && !ending.facts.served;
  task.times_held = held_again ? task.times_held + 1 : 0;
  if (ending.stage == Stage::review) {
    settle_review(task, ending);
    return;
  }
  task.last_words = ending.facts.last_words.empty() ? task.last_words : ending.facts.last_words;
  absorb(task, ending.facts);
  if (ending.facts.message_accepted) {
    record_delivery(task, ending.outcome);
  }
  task.response = ending.facts.response;
  task.findings.report = ending.facts.report;
  restore_account(task);
  task.findings.failed_servers = ending.facts.failed_servers;
  take_in(task.findings, ending.left);
  task.warnings = ending.warnings;
  // A denial from before a limit or a crash still means that part of the work was not done.
  for (const Denial& denial : ending.facts.denials) {
    if (std::ranges::find(task.denials, denial) == task.denials.end()) {
      task.denials.push_back(denial);
    }
  }
  if (ending.stop_reason && !result_stands(ending)) {
    apply_stop(task, *ending.stop_reason, ending);
  } else {
    std::visit(ApplyOutcome{task, ending}, ending.outcome);
  }
}

}  // namespace cmdq
