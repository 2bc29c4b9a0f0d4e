#include "broker/reconciler.hpp"

#include <algorithm>

#include "broker/launch.hpp"
#include "broker/log.hpp"
#include "broker/notify.hpp"
#include "core/live/cards.hpp"
#include "core/live/exchange.hpp"
#include "core/live/sessions.hpp"
#include "core/live/situation.hpp"
#include "core/text/times.hpp"

namespace cmdq::broker {
namespace {

Now read_clocks() {
  return {.wall = std::chrono::floor<Millis>(std::chrono::system_clock::now()),
          .awake = AwakeTime(os::awake_time())};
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
  tell_the_user(decision, now.wall);
  const std::int64_t revision = store_.revision();
  transaction.commit();
  for (const auto& action : std::exchange(after_commit_, {})) {
    action();
  }

  housekeeping_.tend(config_.get().global, now.wall);
  const auto next_chore = terminals_.tend(store_, config_.get().global, now);
  const bool behind =
      std::ranges::any_of(live_, [](const auto& entry) { return entry.second.is_behind(); });
  return {.changed = std::exchange(revision_, revision) != revision,
          .finished = situation.switches.stopped && !is_busy(),
          .look_again_in = behind ? Millis::zero()
                                  : sooner(sooner(decision.look_again_in, next_chore),
                                           usage_checks_.time_to_next_deadline(now))};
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

void Reconciler::record_end(const Run& run, const LiveRun& watched, WallTime now) {
  Ending ending = watched.ending(run, config_.get().for_path(run.path), now);
  auto task = store_.find_task(run.task);
  if (auto* held = std::get_if<outcome::Held>(&ending.outcome)) {
    held->alone = task && is_held_alone(*task, held->obstacle, ending.facts, store_.holds());
    if (!held->alone) {
      raise(run, held->obstacle, now);
    }
  } else if (!run.stop_reason) {
    Account account = store_.account(run.account);
    if (const auto obstacle = count_unexplained_failure(account, ending.outcome, ending.facts,
                                                        now - run.started_at)) {
      raise(run, *obstacle, now);
    }
    store_.save(account);
  }

  if (task) {
    settle(*task, ending);
    store_.save(*task);
    store_.end_run(run.id, now);
    if (const auto event = event_for(*task, now)) {
      store_.insert(*event);
    }
    log_after_commit(label(task->id) + " is " + std::string(title_of(*task)) +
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
  Task task = store_.task(candidate.id);
  Briefing briefing{.attachments = store_.attachments_of(task.conversation.id)};
  briefing.message = expand(next_message(task, config_.get().global.continuation_prompt),
                            briefing.attachments, os::one_spelling(paths_.attachments()));
  if (!task.prompt_delivered || !briefing.message.named.empty()) {
    task.left_out = briefing.message.left_out;
  }
  begin_run(task, now.wall);
  store_.save(task);
  Run run{.task = task.id,
          .conversation = candidate.conversation,
          .agent = task.conversation.agent,
          .account = candidate.account,
          .path = candidate.path,
          .model = candidate.model,
          .manual = candidate.run_now,
          .started_at = now.wall,
          .started_awake = now.awake};
  store_.insert(run);

  // Left alone, the session would go on with whatever model the step before this one named.
  if (task.parent && !task.options.model) {
    if (auto parents = store_.model_of_last_run(*task.parent); parents != task.conversation.model) {
      task.options.model = std::move(parents);
    }
  }

  after_commit_.emplace_back([this, run, task, briefing = std::move(briefing),
                              account = store_.account(run.account), now] {
    auto failure = launch(run, task, briefing, account, config_.get().for_path(run.path), paths_);
    live_.try_emplace(run.id, run, account, paths_.run(number(run.id)), growth_, now,
                      std::move(failure));
    log(label(task.id) + " started as run " + std::to_string(number(run.id)) + " in " + run.path);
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
