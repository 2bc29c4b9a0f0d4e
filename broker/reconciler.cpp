#include "broker/reconciler.hpp"

#include <algorithm>
#include <utility>

#include "broker/digest_notice.hpp"
#include "broker/launch.hpp"
#include "broker/log.hpp"
#include "broker/notify.hpp"
#include "core/engine/board_sync.hpp"
#include "core/engine/briefing.hpp"
#include "core/engine/decision_input.hpp"
#include "core/engine/open_sessions.hpp"
#include "core/engine/policy.hpp"
#include "core/engine/stale_cards.hpp"
#include "core/history/learning.hpp"
#include "core/queue/delivery.hpp"
#include "core/routines/routines.hpp"
#include "core/worktrees/stages.hpp"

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
  std::ranges::copy(admission_.fds(), std::back_inserter(fds));
  std::ranges::copy(terminals_.fds(), std::back_inserter(fds));
  for (const auto& [id, watched] : live_) {
    fds.push_back(watched.lifeline());
  }
  if (!live_.empty()) {
    fds.push_back(growth_.fd());
  }
  if (routine_alarm_) {
    fds.push_back(routine_alarm_.get());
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
    shortlist_ = {};
    routine_alarm_ = os::Fd();
    after_commit_ = {};
    throw;
  }
}

PassResult Reconciler::reconcile(Now now) {
  config_.refresh();
  growth_.clear_events();
  // Reading can be slow, so it is done before the store is locked.
  for (const Run& run : store_.active_runs()) {
    if (!live_.contains(run.id)) {
      live_.try_emplace(run.id, run, store_.account(run.account), paths_.run(number(run.id)),
                        growth_, now);
    }
    live_.at(run.id).catch_up(now);
    live_.at(run.id).set_asking(is_asking(run, now.wall), now);
  }

  const std::vector<board::Session> sessions = engine::read_board(paths_);
  keep_learning(sessions, now.wall);

  auto transaction = store_.write();
  // With no run alive, only a command or a deadline can have woken the broker.
  const bool has_news = live_.empty() || store_.revision() != revision_;
  const auto own_faults = admission_.own_faults_in(live_, now.wall);
  run_recorder_.record(live_, sessions, now.wall);
  admission_.tend(own_faults, has_news, now);
  engine::take_in_usage(store_, sessions, config_.get().global, now.wall);
  usage_checks_.tend(store_, config_.get().global, now);
  lift_allowed_overage();
  tend_routines(now.wall);
  const auto [input, decision, is_on_whole_queue] = choose(sessions, now);
  record_decision(decision, input, now);
  const auto next_digest = tend_digest(store_, input, decision, now.wall);
  tell_the_user(decision, now.wall);
  const std::int64_t revision = store_.revision();
  transaction.commit();
  after_commit_.carry_out();

  keep_awake_.set((keep_awake_.is_wanted() && !is_on_whole_queue) ||
                  should_stay_awake(input, decision, store_.terminals(), config_.get(), now.wall));
  housekeeping_.tend(config_.get().global, now.wall);
  const auto next_terminal_step = terminals_.tend(store_, config_.get().global, now);
  const bool behind =
      std::ranges::any_of(live_, [](const auto& entry) { return entry.second.is_behind(); });
  const bool finished = input.switches.stopped && !is_busy();
  if (finished) {
    admission_.forget_unneeded_secrets();
  }
  return {
      .changed = std::exchange(revision_, revision) != revision,
      .finished = finished,
      .look_again_in = behind || !decision.read_usage.empty()
                           ? Millis::zero()
                           : sooner(sooner(decision.look_again_in, next_terminal_step),
                                    sooner(sooner(next_digest, admission_.time_to_next_look(now)),
                                           usage_checks_.time_to_next_deadline(now)))};
}

// It sets no timer, since only a pass has any use for what is learnt.
void Reconciler::keep_learning(const std::vector<board::Session>& sessions, WallTime now) {
  if (!config_.get().global.learns_budget || !is_backoff_over(learn_again_at_, now)) {
    return;
  }
  try {
    // The first figures must count before the first task starts.
    if (live_.empty() && !sessions.empty()) {
      auto transaction = store_.write();
      engine::take_in_usage(store_, sessions, config_.get().global, now);
      transaction.commit();
    }
    for (const Account& account : store_.accounts()) {
      if (history::is_time_to_relearn(store_, account, now)) {
        history::relearn(store_, account, now);
        os::return_free_memory();
      }
    }
  } catch (const std::exception& error) {
    log(std::string("your habits could not be learnt: ") + error.what());
    learn_again_at_ = now + std::chrono::minutes(5);
  }
}

// An alarm of its own spares the broker the short steps in which it approaches other deadlines.
void Reconciler::tend_routines(WallTime now) {
  if (!store_.switches().stopped) {
    routines::make_due_tasks(store_, paths_, now);
  }
  const auto next = store_.switches().stopped ? std::nullopt : store_.next_routine_time();
  routine_alarm_ = os::Fd();
  if (next) {
    routine_alarm_ = os::alarm_at(*next);
  }
}

bool Reconciler::is_asking(const Run& run, WallTime now) {
  return std::ranges::any_of(store_.cards_of_sessions(), [&](const inbox::Card& card) {
    return card.task == run.task && is_prompt(card.kind) &&
           !engine::why_stale(store_, paths_, card, now);
  });
}

void Reconciler::record_decision(const Decision& decision, const DecisionInput& input, Now now) {
  for (Run run : input.runs) {
    if (const auto stop = decision.stop.find(run.id); stop != decision.stop.end()) {
      record_stop(run, stop->second);
    }
    if (run.stop_reason) {
      after_commit_.add([this, id = run.id] { live_.at(id).stop(); });
    }
  }
  for (const Candidate& candidate : decision.start) {
    if (auto admitted = admission_.admit(candidate, now)) {
      record_start(candidate, std::move(*admitted), now);
    }
  }
  admission_.look_ahead(input, now);
  for (const std::string& name : decision.read_usage) {
    Account account = store_.account(name);
    account.check.wanted = true;
    store_.save(account);
  }
}

void Reconciler::tell_the_user(const Decision& decision, WallTime now) {
  board::Summary summary = engine::summarize(store_, now);
  summary.blocked_by_sessions = static_cast<std::uint64_t>(std::ranges::count_if(
      decision.waits, [](const auto& entry) { return entry.second.for_session; }));
  after_commit_.add([this, summary, events = store_.take_unsent_events(), now] {
    engine::publish(paths_, summary);
    for (const Event& event : events) {
      send_notification(event, config_.get().global, now);
    }
  });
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

Reconciler::Choice Reconciler::choose(const std::vector<board::Session>& sessions, Now now) {
  const auto choose_in = [&](const store::SomePaths& paths) {
    Choice choice{.input = current_situation(sessions, now.wall, paths),
                  .is_on_whole_queue = !paths};
    choice.decision = decide(choice.input, now);
    return choice;
  };
  if (std::exchange(settings_decided_on_, config_.revision()) != config_.revision()) {
    shortlist_.forget();
  }
  Choice choice = choose_in(shortlist_.paths_to_read(store_, now));
  if (!choice.is_on_whole_queue && !shortlist_.confirms(choice.input, choice.decision)) {
    choice = choose_in(std::nullopt);
  }
  shortlist_.learn(choice.input, choice.decision);
  choice.decision.look_again_in = sooner(choice.decision.look_again_in, shortlist_.time_left(now));
  return choice;
}

DecisionInput Reconciler::current_situation(const std::vector<board::Session>& sessions,
                                            WallTime now, const store::SomePaths& only_in) {
  DecisionInput input =
      engine::decision_input(store_, {config_.get().global, sessions, now}, {}, only_in);
  for (const Run& run : input.runs) {
    const config::Settings& settings = config_.get().for_path(run.project);
    Pulse& pulse = input.pulses[run.id] = live_.at(run.id).pulse(settings);
    if (const auto task = asks_a_model(run.stage) ? store_.find_task(run.task, store::Extent::brief)
                                                  : std::nullopt) {
      pulse.allowance = allowance_of(*task, engine::usual_caps(settings),
                                     store_.consumption_of(run.task, run.id));
    }
  }
  return input;
}

void Reconciler::record_start(const Candidate& candidate, Admitted admitted, Now now) {
  if (candidate.falls_back) {
    const agents::Policy usual = engine::client_policy(
        config_.get().for_path(candidate.project), store_.task(candidate.id).conversation.agent);
    move_to_fallback(store_, candidate.id, usual.permission_mode, now.wall);
    after_commit_.log(label(candidate.id) + " moves to " + candidate.account);
  }
  Task task = store_.task(candidate.id);
  Briefing briefing{.check = engine::check_for(task, config_.get().for_path(candidate.project)),
                    .at_root = engine::RootCommands::for_task(task, config_.get()),
                    .sources = std::move(admitted.sources)};
  const Stage stage = worktrees::needs_preparing(task, paths_) ? Stage::setup : next_stage(task);
  if (stage == Stage::agent) {
    briefing.attachments = store_.attachments_of(task.conversation.id);
    briefing.message = expand(next_message(task, config_.get().global.continuation_prompt),
                              briefing.attachments, os::one_spelling(paths_.attachments()));
    briefing.message.preface +=
        task.prompt_delivered ? news_of_its_work(task) : engine::background_for(store_, task);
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
          .agent = store_.account(candidate.account).agent,
          .stage = stage,
          .account = candidate.account,
          .path = candidate.path,
          .project = candidate.project,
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

  after_commit_.add([this, run, task, briefing = std::move(briefing), account, now,
                     own = admitted.own]() mutable {
    std::optional<Outcome> failure;
    if (run.stage == Stage::agent) {
      add_news_of_leavings(briefing, task, store_);
      add_handover_notes(briefing, task, store_, paths_);
    } else if (run.stage == Stage::review) {
      failure = brief_reviewer(briefing, task, store_, paths_);
    }
    if (!failure) {
      failure = launch(run, run.stage == Stage::review ? as_reviewer(task) : task, briefing,
                       account, config_.get().for_path(run.project), paths_);
    }
    live_.try_emplace(run.id, run, account, paths_.run(number(run.id)), growth_, now,
                      std::move(failure));
    live_.at(run.id).set_own_setup(own);
    log(label(task.id) +
        (run.stage == Stage::agent ? "" : "'s " + std::string(name_of(run.stage))) +
        " started as run " + std::to_string(number(run.id)) + " in " + run.path);
  });
}

void Reconciler::record_stop(Run& run, StopReason reason) {
  run.stop_reason = reason;
  store_.save(run);
  after_commit_.log("stopping " + label(run.task) + ": " + std::string(name_of(reason)));
}

}  // namespace cmdq::broker
