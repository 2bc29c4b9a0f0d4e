#include "broker/admission.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "broker/log.hpp"
#include "core/agents/variables.hpp"
#include "core/engine/leavings.hpp"
#include "core/engine/policy.hpp"
#include "core/engine/shells.hpp"
#include "core/os/secret_holder.hpp"
#include "core/queue/delivery.hpp"
#include "core/queue/edits.hpp"
#include "core/text/text.hpp"

namespace cmdq::broker {
namespace {

// Nothing tells the broker that a client has been installed or upgraded, or has logged in.
constexpr Seconds between_reviews{30};

std::optional<Blocker> find_lost(const Task& task, const agents::Sources& sources,
                                 const agents::Policy& policy, const os::Environment& run) {
  const auto lost = agents::lost_variables(sources, policy, run);
  // With a run.env_command, that is known only once it has run.
  if (lost.empty() || !text::is_blank(policy.env_command)) {
    return std::nullopt;
  }
  return agents::lost_blocker(lost, std::to_string(number(task.id)));
}

Blocker client_not_found(const Task& task, Agent agent, const agents::Policy& policy) {
  return {
      .reason = policy.executable.empty()
                    ? message("client_not_found", "{} is not on the PATH of {}, or in ~/.local/bin",
                              name_of(agent), label(task.id))
                    : message("client_not_a_program", "its client is not a program: {}",
                              policy.executable),
      .advice = message("install_or_refresh",
                        "{}. If it works in your shell, run `cmdq edit {} --refresh-env` there.",
                        agents::how_to_install(agent), number(task.id))};
}

bool has_own_network(const os::Environment& run, const os::Environment& account) {
  const auto network_in = [](os::Environment environment) {
    std::erase_if(environment, [](const auto& variable) {
      return !agents::is_proxy(variable.first) && !agents::names_a_certificate(variable.first);
    });
    return environment;
  };
  return network_in(run) != network_in(account);
}

// The key of a Codex provider is a login, so the broker's will do once run.pass_env names it.
void lend_providers_key(const std::string& name, const agents::Setup& setup,
                        agents::Sources& sources) {
  if (sources.account.contains(name) && !setup.environment.contains(name) &&
      setup.request.home == agents::home_in(setup.request.agent, sources.account)) {
    sources.shell.secrets.insert(name);
    sources.passed.emplace(name, sources.account.at(name));
  }
}

}  // namespace

std::vector<BlockedTask> Admission::own_faults_in(const LiveRuns& runs, WallTime now) const {
  std::vector<BlockedTask> faults;
  if (std::ranges::none_of(runs, [](const auto& entry) { return entry.second.is_over(); })) {
    return faults;
  }
  for (const Run& run : store_.active_runs()) {
    if (!runs.at(run.id).is_over() || !asks_a_model(run.stage) || run.stop_reason) {
      continue;
    }
    const Ending ending = runs.at(run.id).ending(run, config_.get().for_path(run.project), now);
    if (const auto* held = std::get_if<outcome::Held>(&ending.outcome);
        held != nullptr && ending.facts.is_own_fault) {
      faults.push_back({.id = run.task,
                        .blocker = {.reason = held->obstacle.reason,
                                    .advice = held->obstacle.advice,
                                    .may_pass = held->obstacle.kind == HoldKind::outage}});
    }
  }
  return faults;
}

void Admission::tend(const std::vector<BlockedTask>& own_faults, bool has_news, Now now) {
  has_blocked_ = false;
  if (!settings_reviewed_) {
    engine::follow_corrected_address(store_);
    store_.erase_unused_shells();
  }
  if (store_.switches().stopped) {
    next_review_.reset();
    inquiries_.abandon_all();
    inquiries_.collect(store_, now);
    return;
  }
  for (const BlockedTask& fault : own_faults) {
    if (const auto task = store_.find_task(fault.id); task && is_waiting(task->status)) {
      block(fault, task->times_held <= 1, now.wall);
    }
  }
  const bool has_answers = inquiries_.collect(store_, now);
  const bool has_new_settings =
      std::exchange(settings_reviewed_, config_.revision()) != config_.revision();
  if (has_news || has_answers || has_new_settings || has_blocked_ ||
      (next_review_ && now.awake >= *next_review_)) {
    review(now);
  }
}

void Admission::review(Now now) {
  next_review_.reset();
  for (const BlockedTask& blocked : store_.blocked_tasks()) {
    const Task task = store_.task(blocked.id);
    // What only a run could find out stands until that task's next try.
    if (task.reason == blocked.blocker.reason && task.retry_at &&
        !is_backoff_over(*task.retry_at, now.wall)) {
      review_within(*task.retry_at - now.wall, now);
    } else if (examine(task, blocked.is_fallback, Asking::if_needed, now).blocker ==
               blocked.blocker) {
      review_within(blocked.blocker.may_pass ? backoff(1) : between_reviews, now);
    } else {
      store_.unblock(blocked.id);
    }
  }
}

void Admission::review_within(Millis time, Now now) {
  const AwakeTime due = now.awake + std::min<Millis>(time, between_reviews);
  next_review_ = std::min(next_review_.value_or(due), due);
}

std::optional<Admitted> Admission::admit(const Candidate& candidate, Now now) {
  Finding finding =
      examine(store_.task(candidate.id), candidate.falls_back, Asking::if_needed, now);
  if (finding.blocker) {
    block({.id = candidate.id, .is_fallback = candidate.falls_back, .blocker = *finding.blocker},
          true, now.wall);
    review_within(backoff(1), now);
  }
  return std::move(finding.admitted);
}

void Admission::look_ahead(const DecisionInput& input, Now now) {
  if (!has_blocked_) {
    return;
  }
  for (const Candidate& candidate : input.waiting) {
    const Task task = store_.task(candidate.id);
    if (!is_waiting(task.status) || store_.candidate(task.id).blocker) {
      continue;
    }
    if (const auto blocker = examine(task, false, Asking::never, now).blocker) {
      block({.id = task.id, .blocker = *blocker}, false, now.wall);
    }
  }
}

void Admission::block(const BlockedTask& task, bool notifies, WallTime now) {
  const Blocker& blocker = task.blocker;
  // A person need not hear of one cause again for each task that it stops.
  if (notifies && !blocker.may_pass &&
      std::ranges::count(store_.blocked_tasks(), blocker, &BlockedTask::blocker) == 0) {
    store_.insert(
        event_for({.kind = HoldKind::setup, .reason = blocker.reason, .advice = blocker.advice},
                  task.id, now));
  }
  store_.block(task);
  has_blocked_ = true;
  log(label(task.id) + (task.is_fallback ? " cannot move to its fallback: " : " waits: ") +
      blocker.reason.english());
}

Admission::Finding Admission::examine(const Task& task, bool falls_back, Asking asking, Now now) {
  try {
    return examine_set_up(next_stage(task) == Stage::review ? as_reviewer(task) : task, falls_back,
                          asking, now);
  } catch (const std::runtime_error& error) {
    // One task's unreadable file must not fail every pass.
    return {.blocker = Blocker{
                .reason =
                    message("client_cannot_be_asked", "its client cannot be asked: {}", why(error)),
                .advice = message("fix_then_probe", "Put that right, then run `cmdq probe`."),
                .may_pass = true}};
  }
}

Admission::Finding Admission::examine_set_up(const Task& task, bool falls_back, Asking asking,
                                             Now now) {
  const std::string& path = task.conversation.path;
  const std::string project = task.conversation.project();
  const config::Settings& settings = config_.get().for_path(project);
  const Account account =
      store_.account(falls_back && task.options.fallback ? task.options.fallback->account
                                                         : task.conversation.account);
  const RunOptions options = falls_back ? task.options.for_any_agent() : task.options;
  const agents::Policy policy = engine::client_policy(settings, account.agent, options);
  Admitted admitted{.sources =
                        engine::sources_for(paths_, project, store_.shell_of(task.id, project),
                                            settings, os::current_environment())};

  if (auto half_done = engine::half_done_operation(store_, task)) {
    return {.blocker = std::move(half_done)};
  }
  // A worktree is made only once the task has begun. If the project is gone too, the run says so.
  std::error_code unreadable;
  const std::string directory = std::filesystem::is_directory(path, unreadable) ? path : project;
  if (next_stage(task) == Stage::commit || ::access((directory + "/.").c_str(), X_OK) != 0) {
    return {.admitted = std::move(admitted)};
  }
  if (next_stage(task) != Stage::agent) {
    auto lost =
        find_lost(task, admitted.sources, policy,
                  agents::project_environment(admitted.sources, policy, options.search_path));
    return lost ? Finding{.blocker = std::move(lost)} : Finding{.admitted = std::move(admitted)};
  }

  const auto setup = engine::client_setup(
      settings,
      {.agent = account.agent, .home = account.home, .directory = directory, .wrapped_in = project},
      options, admitted.sources);
  if (!setup) {
    // A wrong path in the settings is wrong for every task, so the run has the account held.
    return text::contains(policy.executable, "/") && !options.executable
               ? Finding{.admitted = std::move(admitted)}
               : Finding{.blocker = client_not_found(task, account.agent, policy)};
  }
  admitted.own = {.login = !setup->login.is_the_brokers,
                  .network = has_own_network(setup->environment, admitted.sources.account),
                  .sandbox = settings.sandbox && !config_.get().global.sandbox,
                  .env_command = !setup->wrapper.empty()};
  return examine_client(task, *setup, std::move(admitted), asking, now);
}

Admission::Finding Admission::examine_client(const Task& task, const agents::Setup& setup,
                                             Admitted admitted, Asking asking, Now now) {
  if (setup.login.blocker) {
    return {.blocker = setup.login.blocker};
  }
  agents::Inquiry inquiry = agents::inquiry_for(setup, paths_.state_dir);
  const auto report = store_.client_report(inquiry.fingerprint);
  const bool is_known = report && agents::is_fresh(*report, now.wall);
  if (!is_known && asking == Asking::if_needed) {
    inquiries_.begin(setup.request.agent, std::move(inquiry), now);
  }
  if (!report) {
    return {};
  }
  // An old answer that blocks it stands until the new one has come.
  if (auto blocker = agents::judge_report(setup, *report)) {
    return {.blocker = std::move(blocker)};
  }
  lend_providers_key(report->key_variable, setup, admitted.sources);
  os::Environment run = setup.environment;
  run.merge(agents::project_environment(admitted.sources, setup.policy, ""));
  if (auto lost = find_lost(task, admitted.sources, setup.policy, run)) {
    return {.blocker = std::move(lost)};
  }
  return is_known ? Finding{.admitted = std::move(admitted)} : Finding();
}

void Admission::forget_unneeded_secrets() {
  const auto counts = store_.counts();
  if (std::ranges::all_of(counts, [](const auto& entry) {
        return entry.first == Status::done || entry.first == Status::cancelled;
      })) {
    os::forget_secrets(paths_);
  }
}

std::optional<Millis> Admission::time_to_next_look(Now now) const {
  if (has_blocked_) {
    return Millis::zero();
  }
  return sooner(inquiries_.time_to_next_deadline(now),
                next_review_ ? std::optional(*next_review_ - now.awake) : std::nullopt);
}

}  // namespace cmdq::broker
