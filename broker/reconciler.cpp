#include "broker/reconciler.hpp"

#include <algorithm>

#include "broker/digest_notice.hpp"
#include "broker/launch.hpp"
#include "broker/log.hpp"
#include "broker/notify.hpp"
#include "core/git/task_worktree.hpp"
#include "core/live/cards.hpp"
#include "core/live/exchange.hpp"
#include "core/live/policy.hpp"
#include "core/live/sessions.hpp"
#include "core/live/situation.hpp"
#include "core/text/times.hpp"

namespace cmdq::broker {
namespace {

Now read_clocks() {
  return {.wall = std::chrono::floor<Millis>(std::chrono::system_clock::now()),
          .awake = AwakeTime(os::awake_time())};
}

// The run itself, the others on its account, and the person if a session is in mid-turn.
int users_beside(const Run& run, const std::vector<Run>& runs,
                 const std::vector<board::Session>& sessions, WallTime now) {
  const auto others = std::ranges::count_if(runs, [&](const Run& other) {
    return other.id != run.id && other.account == run.account && other.stage == Stage::agent;
  });
  const bool is_person_at_work =
      run.agent == Agent::claude &&
      std::ranges::any_of(sessions, [&](const board::Session& session) {
        return session.activity && session.activity->state == board::SessionState::working &&
               now < session.activity->origin.written_at + std::chrono::minutes(5);
      });
  return 1 + static_cast<int>(others) + (is_person_at_work ? 1 : 0);
}

}  // namespace

Reconciler::Reconciler(const os::Paths& paths)
    : paths_(paths), store_(paths), config_(paths), usage_checks_(paths), housekeeping_(paths) {}

std::vector<int> Reconciler::fds() const {
  std::vector<int> fds = usage_checks_.fds();
  std::ranges::copy(terminals_.fds(), std::back_inserter(fds));
  for (const auto& [id, watched] : live_) {
    fds.push_back(watched.lifeline());
  }
  if (!live_.empty()) {
    fds.push_back(growth_.fd());
  }
  return fds;
}

PassResult Reconciler::pass() {
  try {
    const bool was_busy = is_busy();
    const PassResult result = reconcile(read_clocks());
    if (was_busy && !is_busy()) {
      store_.release_memory();
      os::return_free_memory();
    }
    return result;
  } catch (...) {
    live_.clear();
    after_commit_.clear();
    throw;
  }
}

PassResult Reconciler::reconcile(Now now) {
  config_.refresh();
  growth_.clear_events();
  // Reading can be slow, so it is done before the store is locked.
  for (const Run& run : store_.live_runs()) {
    if (!live_.contains(run.id)) {
      live_.try_emplace(run.id, run, store_.account(run.account), paths_.run(number(run.id)),
                        growth_, now);
    }
    live_.at(run.id).catch_up(now);
    live_.at(run.id).set_asking(is_asking(run, now.wall), now);
  }

  const std::vector<board::Session> sessions = live::read_board(paths_);

  auto transaction = store_.write();
  std::vector<Run> runs = store_.live_runs();
  record_conflicts(runs, now.wall);
  for (Run& run : runs) {
    LiveRun& watched = live_.at(run.id);
    record_progress(run, watched, now.wall);
    record_expense(run, watched, users_beside(run, runs, sessions, now.wall), now.wall);
    if (watched.is_over()) {
      record_end(run, watched, now.wall);
    }
  }
  live::take_in_usage(store_, sessions, config_.get().global, now.wall);
  usage_checks_.tend(store_, config_.get().global, now);
  lift_allowed_overage();
  const Situation situation = current_situation(sessions, now.wall);
  const Decision decision = decide(situation, now);
  record_decision(decision, situation.runs, now);
  const auto next_digest = tend_digest(store_, situation, decision, now.wall);
  tell_the_user(decision, now.wall);
  const std::int64_t revision = store_.revision();
  transaction.commit();
  for (const auto& action : std::exchange(after_commit_, {})) {
    action();
  }

  keep_awake_.set(should_stay_awake(situation, decision, now.wall));
  housekeeping_.tend(config_.get().global, now.wall);
  const auto next_chore = terminals_.tend(store_, config_.get().global, now);
  const bool behind =
      std::ranges::any_of(live_, [](const auto& entry) { return entry.second.is_behind(); });
  return {
      .changed = std::exchange(revision_, revision) != revision,
      .finished = situation.switches.stopped && !is_busy(),
      .look_again_in = behind || !decision.read_usage.empty()
                           ? Millis::zero()
                           : sooner(sooner(decision.look_again_in, next_chore),
                                    sooner(next_digest, usage_checks_.time_to_next_deadline(now)))};
}

bool Reconciler::is_asking(const Run& run, WallTime now) {
  return std::ranges::any_of(store_.cards_of_sessions(), [&](const inbox::Card& card) {
    return card.task == run.task && is_prompt(card.kind) &&
           !live::why_stale(store_, paths_, card, now);
  });
}

void Reconciler::record_decision(const Decision& decision, std::vector<Run> runs, Now now) {
  for (Run& run : runs) {
    if (const auto stop = decision.stop.find(run.id); stop != decision.stop.end()) {
      record_stop(run, stop->second);
    }
    if (run.stop_reason) {
      after_commit_.emplace_back([this, id = run.id] { live_.at(id).stop(); });
    }
  }
  for (const Candidate& candidate : decision.start) {
    record_start(candidate, now);
  }
  for (const std::string& name : decision.read_usage) {
    Account account = store_.account(name);
    account.check.wanted = true;
    store_.save(account);
  }
}

bool Reconciler::should_stay_awake(const Situation& situation, const Decision& decision,
                                   WallTime now) {
  const auto is_wanted_in = [&](const std::string& path) {
    return config_.get().for_path(path).keep_awake;
  };
  const auto is_near = [&](std::optional<WallTime> reset) {
    return reset && *reset <= now + std::chrono::hours(6);
  };
  const auto runs_or_awaits_reset = [&](const Candidate& task) {
    const auto wait = decision.waits.find(task.id);
    return is_wanted_in(task.path) &&
           (wait == decision.waits.end() || wait->second.is_brief ||
            (wait->second.for_quota && !wait->second.needs_person && is_near(wait->second.until)));
  };
  return std::ranges::any_of(situation.runs, is_wanted_in, &Run::path) ||
         std::ranges::any_of(situation.waiting, runs_or_awaits_reset) ||
         (!situation.switches.paused &&
          std::ranges::any_of(store_.terminals(), [&](const Terminal& terminal) {
            return is_near(terminal.resets_at) && is_wanted_in(terminal.conversation.path);
          }));
}

void Reconciler::tell_the_user(const Decision& decision, WallTime now) {
  board::Summary summary = live::summarize(store_, now);
  summary.blocked_by_sessions = static_cast<std::uint64_t>(std::ranges::count_if(
      decision.waits, [](const auto& entry) { return entry.second.for_session; }));
  after_commit_.emplace_back([this, summary, events = store_.take_unsent_events(), now] {
    live::publish(paths_, summary);
    for (const Event& event : events) {
      send_notification(event, config_.get().global, now);
    }
  });
}

void Reconciler::record_progress(Run& run, LiveRun& watched, WallTime now) {
  const Facts& facts = watched.facts();
  if ((facts.model && facts.model != run.model) || facts.background_tasks != run.background_tasks) {
    run.model = facts.model ? facts.model : run.model;
    run.background_tasks = facts.background_tasks;
    store_.save(run);
  }
  auto task = store_.find_task(run.task);
  if (task && absorb(*task, facts)) {
    store_.save(*task);
  }
  record_account_news(run, task ? &*task : nullptr, facts, now);

  const bool on_overage = facts.obstacle && facts.obstacle->paid_overage;
  if (auto holds = store_.holds();
      facts.served && lift_holds(holds, report_of(run, now), facts.overage_known && !on_overage)) {
    store_.save(holds);
    log_after_commit(label(run.task) + " was served, so the hold on " + run.account + " is over");
  }
  if (on_overage && config_.get().global.allow_overage) {
    return;
  }
  if (const auto obstacle = watched.take_new_obstacle()) {
    raise(run, *obstacle, now);
  }
}

void Reconciler::record_expense(const Run& run, const LiveRun& watched, int users, WallTime now) {
  const Expense before = store_.expense_of(run.id);
  Expense expense = before;
  if (watched.facts().usage != before.metered) {
    meter(expense, watched.facts().first_usage, users);
    meter(expense, watched.facts().usage, users);
  }
  // Tokens alone are not worth a write to the disk for each message.
  if (expense != before || watched.is_over()) {
    expense.tokens = watched.facts().tokens;
    store_.save(run.id, expense, watched.is_over() ? watched.ended_at(now) : now);
  }
}

void Reconciler::record_account_news(const Run& run, const Task* task, const Facts& facts,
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

void Reconciler::record_conflicts(const std::vector<Run>& runs, WallTime now) {
  std::vector<ConflictWatch::Editor> editors;
  editors.reserve(runs.size());
  for (const Run& run : runs) {
    editors.push_back({.run = run, .files = &live_.at(run.id).facts().edited_files});
  }
  for (const Event& conflict : conflicts_.observe(editors, now)) {
    // An earlier broker may have seen the same.
    if (!store_.has_event_since(runs.front().started_at, conflict.title)) {
      store_.insert(conflict);
    }
  }
}

void Reconciler::record_accounts_part(const Run& run, const Task* task, Ending& ending,
                                      WallTime now) {
  if (auto* held = std::get_if<outcome::Held>(&ending.outcome)) {
    held->alone =
        task != nullptr && is_held_alone(*task, held->obstacle, ending.facts, store_.holds());
    if (!held->alone) {
      raise(run, held->obstacle, now);
    }
  } else if (!run.stop_reason && run.stage == Stage::agent) {
    Account account = store_.account(run.account);
    if (const auto obstacle = count_unexplained_failure(account, ending.outcome, ending.facts,
                                                        now - run.started_at)) {
      raise(run, *obstacle, now);
    }
    store_.save(account);
  }
}

void Reconciler::record_end(const Run& run, const LiveRun& watched, WallTime now) {
  const config::Settings& settings = config_.get().for_path(run.path);
  Ending ending = watched.ending(run, settings, now);
  auto task = store_.find_task(run.task);
  record_accounts_part(run, task ? &*task : nullptr, ending, now);
  if (task) {
    ending.check = live::check_for(*task, settings);
    settle(*task, ending);
    store_.save(*task);
    store_.end_run(run.id, now);
    if (task->handover && task->handover->is_pending && is_waiting(task->status) &&
        std::holds_alternative<outcome::Held>(ending.outcome)) {
      return_from_fallback(store_, task->id);
    }
    if (const auto event = event_for(*task, now)) {
      store_.insert(*event);
    }
    const bool goes_on = task->status == Status::queued && task->reason.empty();
    log_after_commit(label(task->id) +
                     (goes_on ? " goes on to its " + std::string(name_of(next_stage(*task)))
                              : " is " + std::string(title_of(*task))) +
                     (task->reason.empty() ? "" : ": " + task->reason));
  } else {
    store_.erase(run.id);
    after_commit_.emplace_back([files = paths_.run(number(run.id))] { files.remove_logs(); });
  }
  after_commit_.emplace_back(
      [this, id = run.id] { live_.extract(id).mapped().remove_scratch_files(); });
}

void Reconciler::raise(const Run& run, const Obstacle& obstacle, WallTime now) {
  if (store::record_obstacle(store_, obstacle, report_of(run, now), run.task,
                             Seconds(config_.get().global.resume_buffer_secs))) {
    log_after_commit(run.account + " is held: " + obstacle.reason +
                     (obstacle.until ? ", until " + text::rfc3339(*obstacle.until) : ""));
  }
}

void Reconciler::lift_allowed_overage() {
  std::vector<Hold> holds = store_.holds();
  if (config_.get().global.allow_overage && std::erase_if(holds, [](const Hold& hold) {
                                              return hold.obstacle.paid_overage ||
                                                     hold.obstacle.foreseen;
                                            }) > 0) {
    store_.save(holds);
  }
}

Situation Reconciler::current_situation(const std::vector<board::Session>& sessions, WallTime now) {
  Situation situation = live::situation(store_, {config_.get().global, sessions, now});
  for (const Run& run : situation.runs) {
    situation.pulses.emplace(run.id, live_.at(run.id).pulse(config_.get().for_path(run.path)));
  }
  return situation;
}

void Reconciler::record_start(const Candidate& candidate, Now now) {
  if (candidate.falls_back) {
    move_to_fallback(store_, candidate.id, now.wall);
    log_after_commit(label(candidate.id) + " moves to " + candidate.account);
  }
  Task task = store_.task(candidate.id);
  const auto tree = task_worktree_at(candidate.path);
  Briefing briefing{.check = live::check_for(task, config_.get().for_path(candidate.path))};
  const Stage stage = tree && !git::is_prepared(*tree) ? Stage::setup : next_stage(task);
  if (stage == Stage::agent) {
    briefing.attachments = store_.attachments_of(task.conversation.id);
    briefing.message = expand(next_message(task, config_.get().global.continuation_prompt),
                              briefing.attachments, os::one_spelling(paths_.attachments()));
    if (!task.prompt_delivered || !briefing.message.named.empty()) {
      task.left_out = briefing.message.left_out;
    }
  } else if (stage == Stage::check) {
    task.check.command = briefing.check;
  }
  begin_run(task, stage, now.wall);
  store_.save(task);

  Run run{.task = task.id,
          .conversation = task.conversation.id,
          .agent = task.conversation.agent,
          .stage = stage,
          .account = candidate.account,
          .path = candidate.path,
          .model = candidate.model,
          .manual = candidate.run_now,
          .is_spare = candidate.is_spare,
          .started_at = now.wall,
          .started_awake = now.awake};
  const Account account = store_.account(run.account);
  store_.insert(run);
  store_.insert(run, open_expense(account.usage, now.wall));

  // Left alone, the session would go on with whatever model the step before this one named.
  if (task.parent && !task.options.model &&
      store_.task(*task.parent).conversation.agent == run.agent) {
    if (auto parents = store_.model_of_last_run(*task.parent); parents != task.conversation.model) {
      task.options.model = std::move(parents);
    }
  }

  after_commit_.emplace_back([this, run, task, briefing = std::move(briefing), account,
                              now]() mutable {
    if (run.stage == Stage::agent) {
      add_handover_notes(briefing, task, store_, paths_);
    }
    auto failure = launch(run, task, briefing, account, config_.get().for_path(run.path), paths_);
    live_.try_emplace(run.id, run, account, paths_.run(number(run.id)), growth_, now,
                      std::move(failure));
    log(label(task.id) +
        (run.stage == Stage::agent ? "" : "'s " + std::string(name_of(run.stage))) +
        " started as run " + std::to_string(number(run.id)) + " in " + run.path);
  });
}

void Reconciler::record_stop(Run& run, StopReason reason) {
  run.stop_reason = reason;
  store_.save(run);
  log_after_commit("stopping " + label(run.task) + ": " + std::string(name_of(reason)));
}

Report Reconciler::report_of(const Run& run, WallTime now) {
  return {.account = run.account,
          .model = run.model,
          .run = run.id,
          .newest_run = store_.newest_run(),
          .at = now};
}

void Reconciler::log_after_commit(std::string message) {
  after_commit_.emplace_back([message = std::move(message)] { log(message); });
}

}  // namespace cmdq::broker
