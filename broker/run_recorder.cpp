#include "broker/run_recorder.hpp"

#include <algorithm>

#include "core/agents/client.hpp"
#include "core/engine/open_sessions.hpp"
#include "core/engine/policy.hpp"
#include "core/engine/stage_order.hpp"
#include "core/routines/routines.hpp"
#include "core/store/operations.hpp"
#include "core/text/times.hpp"

namespace cmdq::broker {
namespace {

// Whether one of the person's own sessions is drawing on this account's quota.
bool is_person_at_work(const Account& account, const std::vector<board::Session>& sessions,
                       WallTime now) {
  return traits_of(account.agent).has_hooks &&
         std::ranges::any_of(sessions, [&](const board::Session& session) {
           const auto& hooked = session.activity;
           return hooked && hooked->state == board::SessionState::working &&
                  now < hooked->origin.written_at + std::chrono::minutes(5) &&
                  agents::claude_home(hooked->origin.client_home.view()) == account.home &&
                  engine::settle_sessions({session}, now).front().state ==
                      board::SessionState::working;
         });
}

// The run itself and the others on its account.
int runs_on_account_of(const Run& run, const std::vector<Run>& runs) {
  return 1 + static_cast<int>(std::ranges::count_if(runs, [&](const Run& other) {
           return other.id != run.id && other.account == run.account && asks_a_model(other.stage);
         }));
}

// A task that stops for what the person has already refused must not ask them a second time.
bool close_card_of_refused(store::Store& store, const Task& task) {
  if (task.status != Status::needs_input || task.reason.code() != "denied") {
    return false;
  }
  const auto refused = store.refused_permissions(task.conversation.session_id.value_or(""));
  const auto was_refused = [&](const Denial& denial) {
    return std::ranges::any_of(refused, [&](const inbox::Card& card) {
      return card.summary.english() ==
             denial.tool + (denial.subject.empty() ? "" : ": " + denial.subject);
    });
  };
  if (!std::ranges::all_of(task.denials, was_refused)) {
    return false;
  }
  for (const inbox::Card& card : store.open_cards()) {
    if (card.kind == inbox::Kind::task && card.task == task.id) {
      store.close(card.id, phrase("it was refused"));
    }
  }
  return true;
}

}  // namespace

void RunRecorder::record(LiveRuns& watched_runs, const std::vector<board::Session>& sessions,
                         WallTime now) {
  std::vector<Run> runs = store_.active_runs();
  record_conflicts(runs, watched_runs, now);
  for (Run& run : runs) {
    WatchedRun& watched = watched_runs.at(run.id);
    record_progress(run, watched, now);
    const int people = is_person_at_work(store_.account(run.account), sessions, now) ? 1 : 0;
    record_expense(run, watched, runs_on_account_of(run, runs) + people, now);
    if (watched.is_over()) {
      record_end(run, watched, now);
      after_commit_.add([&watched_runs, id = run.id] {
        watched_runs.extract(id).mapped().remove_scratch_files();
      });
    }
  }
}

void RunRecorder::record_progress(Run& run, WatchedRun& watched, WallTime now) {
  const Facts& facts = watched.facts();
  if ((facts.model && facts.model != run.model) || facts.background_tasks != run.background_tasks) {
    run.model = facts.model ? facts.model : run.model;
    run.background_tasks = facts.background_tasks;
    store_.save(run);
  }
  // A reviewer's session and model are not the task's.
  auto task = run.stage == Stage::review ? std::nullopt : store_.find_task(run.task);
  if (task && absorb(*task, facts)) {
    store_.save(*task);
  }
  record_account_news(run, task ? &*task : nullptr, facts, now);

  const bool on_overage = facts.obstacle && facts.obstacle->paid_overage;
  if (auto holds = store_.holds();
      facts.served && lift_holds(holds, report_of(run, now), facts.overage_known && !on_overage)) {
    store_.save(holds);
    after_commit_.log(label(run.task) + " was served, so the hold on " + run.account + " is over");
  }
  if (on_overage && config_.get().global.allow_overage) {
    return;
  }
  if (const auto obstacle = watched.take_new_obstacle()) {
    raise(run, *obstacle, now);
  }
}

void RunRecorder::record_expense(const Run& run, const WatchedRun& watched, int users,
                                 WallTime now) {
  const Expense before = store_.expense_of(run.id);
  Expense expense = before;
  if (watched.facts().usage != before.metered) {
    meter(expense, watched.facts().first_usage, users);
    meter(expense, watched.facts().usage, users);
  }
  // Its part of what the others report, which would be lost if it never reported again.
  if (users > 1 && asks_a_model(run.stage)) {
    meter(expense, store_.account(run.account).usage, users);
  }
  // Tokens alone are not worth a write to the disk for each message.
  if (expense != before || watched.is_over()) {
    expense.tokens = watched.facts().tokens;
    store_.save(run.id, expense, watched.is_over() ? watched.ended_at(now) : now);
  }
}

void RunRecorder::record_account_news(const Run& run, const Task* task, const Facts& facts,
                                      WallTime now) {
  const Account before = store_.account(run.account);
  Account account = before;
  // A run says for itself whether it is limited, so its figures raise no hold.
  merge(account.usage, facts.usage, Freshness::fresh, now);
  // Only a new session shows the default: a resumed one keeps the model that it began with.
  if (facts.model && task != nullptr && !task->options.model && task->runs == 1 &&
      begins_its_session(*task)) {
    account.default_model = facts.model;
  }
  if (account != before) {
    store_.save(account);
  }
}

void RunRecorder::record_conflicts(const std::vector<Run>& runs, const LiveRuns& watched_runs,
                                   WallTime now) {
  std::vector<ConflictWatch::Editor> editors;
  editors.reserve(runs.size());
  for (const Run& run : runs) {
    editors.push_back({.run = run, .files = &watched_runs.at(run.id).facts().edited_files});
  }
  for (const Event& conflict : conflicts_.observe(editors, now)) {
    // An earlier broker may have seen the same.
    if (!store_.has_event_since(runs.front().started_at, conflict.title)) {
      store_.insert(conflict);
    }
  }
}

void RunRecorder::record_accounts_part(const Run& run, const Task* task, Ending& ending,
                                       WallTime now) {
  if (auto* held = std::get_if<outcome::Held>(&ending.outcome)) {
    held->alone =
        task != nullptr && is_held_alone(*task, held->obstacle, ending.facts, store_.holds());
    if (!held->alone) {
      raise(run, held->obstacle, now);
    }
  } else if (!run.stop_reason && asks_a_model(run.stage)) {
    Account account = store_.account(run.account);
    if (const auto obstacle = count_unexplained_failure(account, ending.outcome, ending.facts,
                                                        now - run.started_at)) {
      raise(run, *obstacle, now);
    }
    store_.save(account);
  }
}

void RunRecorder::record_end(const Run& run, const WatchedRun& watched, WallTime now) {
  const config::Settings& settings = config_.get().for_path(run.project);
  Ending ending = watched.ending(run, settings, now);
  auto task = store_.find_task(run.task);
  record_accounts_part(run, task ? &*task : nullptr, ending, now);
  if (task) {
    ending.check = engine::check_for(*task, settings);
    ending.has_check_at_root = engine::RootCommands::for_task(*task, config_.get()).guard(*task);
    settle(*task, ending);
    enforce_caps(*task, engine::usual_caps(settings), store_.consumption_of(task->id),
                 run.stop_reason == StopReason::capped, now);
    routines::count_ending(store_, *task, now);
    store_.save(*task);
    store_.end_run(run.id, now);
    const bool was_refused = close_card_of_refused(store_, *task);
    if (task->handover && task->handover->is_pending && is_waiting(task->status) &&
        std::holds_alternative<outcome::Held>(ending.outcome)) {
      return_from_fallback(store_, task->id);
    }
    if (const auto event = event_for(*task, now); event && !was_refused) {
      store_.insert(*event);
    }
    const bool goes_on = task->status == Status::queued && task->reason.empty();
    after_commit_.log(label(task->id) +
                      (goes_on ? " goes on to its " + std::string(name_of(next_stage(*task)))
                               : " is " + title_of(*task).english()) +
                      after_colon(task->reason).english());
  } else {
    store_.erase(run.id);
    after_commit_.add([files = paths_.run(number(run.id))] { files.remove_logs(); });
  }
}

void RunRecorder::raise(const Run& run, const Obstacle& met, WallTime now) {
  const Obstacle obstacle = with_known_reset(met, store_.account(run.account).usage, now);
  if (store::record_obstacle(store_, obstacle, report_of(run, now), run.task,
                             Seconds(config_.get().global.resume_buffer_secs))) {
    after_commit_.log(run.account + " is held: " + obstacle.reason.english() +
                      (obstacle.until ? ", until " + text::rfc3339(*obstacle.until) : ""));
  }
}

Report RunRecorder::report_of(const Run& run, WallTime now) {
  return {.account = run.account,
          .model = run.model,
          .run = run.id,
          .newest_run = store_.newest_run(),
          .at = now};
}

}  // namespace cmdq::broker
