#include "core/queue/decide.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace cmdq {
namespace {

// A set-up stands in for the agent's run that follows it.
bool uses_quota(Stage stage) {
  return stage == Stage::setup || asks_a_model(stage);
}

Wait wait_for(const Blocker& blocker) {
  return {.reason = blocker.reason, .advice = blocker.advice, .needs_person = !blocker.may_pass};
}

// A long queue mostly comes in its order already.
template <class Value, class Key>
void sort_unless_sorted(std::vector<Value>& values, const Key& key) {
  if (!std::ranges::is_sorted(values, {}, key)) {
    std::ranges::sort(values, {}, key);
  }
}

class Decider {
 public:
  Decider(const DecisionInput& input, Now now) : input_(input), now_(now) {}

  Decision decide() && {
    for (const Run& run : input_.runs) {
      account_runs_[run.account] += uses_quota(run.stage) ? 1 : 0;
    }
    for (const Run& run : input_.runs) {
      take_stock_of(run);
    }
    std::vector<const Candidate*> in_line;
    std::vector<const Candidate*> behind_a_step;
    for (const Candidate& task : input_.waiting) {
      // Asked of every task, so that the next start time is always booked.
      const bool is_early = task.start_at && !has_come(*task.start_at);
      if (input_.switches.stopped) {
        wait(task, {.reason = message("queue_stopped", "cmdq is stopped; run `cmdq start`"),
                    .needs_person = true});
      } else if (task.after) {
        behind_a_step.push_back(&task);
      } else if (is_early) {
        wait(task, {.reason = message("scheduled", "scheduled"),
                    .until = task.start_at,
                    .needs_person = input_.switches.paused});
      } else if (task.yields_to_open_session()) {
        wait(task, wait_for_open_session(task));
      } else if (task.yields_to_blocker()) {
        wait(task, wait_for(task.blocker.value_or(Blocker())));
      } else {
        in_line.push_back(&task);
      }
    }
    for (const Candidate* task : in_turn(std::move(in_line))) {
      take_turn(*task);
    }
    const std::map<TaskId, OpenStep> culprits = find_culprits();
    for (const Candidate* task : behind_a_step) {
      const OpenStep step = task->after.value_or(OpenStep());
      const auto culprit = culprits.find(task->id);
      wait(*task, culprit == culprits.end() ? wait_for_step(step)
                                            : wait_for_culprit(task->id, step, culprit->second));
    }
    return std::move(decision_);
  }

 private:
  void take_stock_of(const Run& run) {
    path_holders_.emplace(place_of(run), run.task);
    session_holders_.emplace(run.conversation, run.task);
    ++path_runs_[place_of(run)];
    automatic_runs_ += run.manual ? 0 : 1;
    for (const Hold* hold : holds_on(run.account, run.model)) {
      if (hold->is_probed_by(run.id) && uses_quota(run.stage)) {
        probes_.emplace(hold, run.task);
      }
    }
    if (uses_quota(run.stage)) {
      const bool has_reported = last_seen(standing_of(run.account).usage) >= run.started_at;
      has_reported ? void(reporting_.insert(run.account))
                   : void(scouts_.emplace(run.account, run.task));
    }
    if (const auto reason = run.stop_reason ? std::nullopt : why_stop(run)) {
      decision_.stop.emplace(run.id, *reason);
    }
  }

  std::vector<const Candidate*> in_turn(std::vector<const Candidate*> tasks) const {
    sort_unless_sorted(tasks, [](const Candidate* task) {
      return std::tuple(task->is_spare, !task->owns_path, !task->is_child, task->priority,
                        task->position, task->id);
    });
    using PathRank = std::tuple<RunId, bool, Priority, std::int64_t>;
    std::map<std::string_view, PathRank> path_ranks;
    std::vector<std::tuple<bool, bool, bool, PathRank, std::size_t>> ranks;
    ranks.reserve(tasks.size());
    for (const Candidate* task : tasks) {
      const bool rotates =
          std::ranges::any_of(holds_on(task->account, task->model),
                              [](const Hold* hold) { return !hold->obstacle.resets(); });
      const auto path = path_ranks.try_emplace(place_of(*task), rotates ? task->last_run : RunId{},
                                               !task->owns_path, task->priority, task->position);
      ranks.emplace_back(task->needs_agent || !task->owns_path, !task->run_now, task->is_spare,
                         path.first->second, ranks.size());
    }
    sort_unless_sorted(ranks, std::identity());
    std::vector<const Candidate*> ordered;
    ordered.reserve(tasks.size());
    for (const auto& rank : ranks) {
      ordered.push_back(tasks[std::get<std::size_t>(rank)]);
    }
    return ordered;
  }

  void take_turn(const Candidate& task) {
    if (auto reason = why_not(task); !reason) {
      start(task);
    } else if (const auto moved = on_fallback(task); moved && !why_wait(*moved)) {
      start(*moved);
    } else {
      wait(task, std::move(*reason));
    }
    path_holders_.try_emplace(place_of(task), task.id);
    session_holders_.emplace(task.conversation, task.id);
  }

  std::optional<Wait> why_not(const Candidate& task) {
    if (task.blocker) {
      return wait_for(*task.blocker);
    }
    if (task.needs_agent) {
      return task.run_now ? why_not_now(task) : why_wait(task);
    }
    // A check that is retried has given up its path, and must not judge another task's half work.
    if (const auto holder = path_holders_.find(place_of(task));
        holder != path_holders_.end() && !task.owns_path && !task.run_now) {
      return wait_in_path(holder->second);
    }
    return wait_for_backoff(task);
  }

  // The task as it would be there. Unset unless a limit holds it.
  std::optional<Candidate> on_fallback(const Candidate& task) const {
    if (!task.fallback || !task.needs_agent || task.blocker ||
        std::ranges::none_of(holds_on(task.account, task.model), [&](const Hold* hold) {
          return hold->obstacle.resets() && !hold->is_due(now_.wall);
        })) {
      return std::nullopt;
    }
    Candidate moved = task;
    moved.account = *task.fallback;
    moved.model.reset();
    moved.falls_back = true;
    return moved;
  }

  std::optional<StopReason> why_stop(const Run& run) {
    if (input_.switches.stopped) {
      return StopReason::shutdown;
    }
    const auto found = input_.pulses.find(run.id);
    if (found == input_.pulses.end()) {
      return std::nullopt;
    }
    const Pulse& pulse = found->second;
    // A landing may have to wait for others, and times each of its commands itself.
    if (!asks_a_model(run.stage)) {
      return run.stage != Stage::land && has_come(run.started_awake + pulse.watchdogs.duration)
                 ? std::optional(StopReason::too_long)
                 : std::nullopt;
    }
    if (pulse.activity == Activity::finished) {
      return has_come(pulse.last_output + linger_grace) ? std::optional(StopReason::lingering)
                                                        : std::nullopt;
    }
    if (pulse.activity == Activity::stalled) {
      return StopReason::stalled;
    }
    for (const Hold* hold : holds_on(run.account, run.model)) {
      if (ends_run(*hold, run, pulse)) {
        return StopReason::held;
      }
    }
    if (pulse.activity == Activity::working && is_at_cap(run, pulse.allowance)) {
      return StopReason::capped;
    }
    if (!run.manual && pulse.activity == Activity::working && is_past_ceiling(run)) {
      return StopReason::budget;
    }
    if (has_come(run.started_awake + pulse.watchdogs.duration)) {
      return StopReason::too_long;
    }
    if (pulse.activity == Activity::working && pulse.watchdogs.repeats > 0 &&
        pulse.repeats >= pulse.watchdogs.repeats) {
      return StopReason::looping;
    }
    if (!pulse.has_started && has_come(run.started_awake + pulse.watchdogs.start_up)) {
      return StopReason::never_started;
    }
    if (has_come(pulse.last_output + pulse.watchdogs.silence)) {
      return StopReason::silent;
    }
    return std::nullopt;
  }

  bool is_at_cap(const Run& run, const Allowance& left) {
    return (left.quota && *left.quota <= 0) ||
           (left.time && has_come(run.started_awake + *left.time));
  }

  bool is_past_ceiling(const Run& run) {
    if (!input_.has_budget(run.account) && !run.is_spare) {
      return false;
    }
    look_again_within(wall_clock_step);  // A ceiling can also come down with time.
    if (!overrun(run.account, run.is_spare, account_runs_[run.account] - 1)) {
      return false;
    }
    await_reading(run.account, Millis::zero());  // Its last request will never be reported.
    return true;
  }

  bool ends_run(const Hold& hold, const Run& run, const Pulse& pulse) {
    if (hold.is_probed_by(run.id) || hold.is_due(now_.wall)) {
      return false;
    }
    if (hold.obstacle.paid_overage) {
      return pulse.activity == Activity::working;
    }
    return hold.obstacle.kind == HoldKind::limit && has_come(hold.raised_at + limit_grace);
  }

  std::optional<Wait> why_wait(const Candidate& task) {
    const auto holds = holds_on(task.account, task.model);
    if (auto held = wait_for_holds(holds)) {
      if (!task.owns_path && !task.is_child) {
        held_unstarted_.insert(task.id);
      }
      return held;
    }
    if (input_.switches.paused) {
      return Wait{.reason = message("queue_paused", "the queue is paused; run `cmdq unpause`"),
                  .needs_person = true};
    }
    if (auto over = wait_for_budget(task)) {
      return over;
    }
    if (const auto holder = session_holders_.find(task.conversation);
        holder != session_holders_.end()) {
      return wait_behind(holder->second, message("after_in_session", "after {} in the same session",
                                                 label(holder->second)));
    }
    if (const auto holder = path_holders_.find(place_of(task)); holder != path_holders_.end()) {
      Wait behind = wait_in_path(holder->second);
      if (held_unstarted_.contains(holder->second)) {
        behind.advice = message("move_held_task",
                                "Tasks in one path keep their order. `cmdq move {} --bottom` lets "
                                "others pass it while it is held.",
                                number(holder->second));
      }
      return behind;
    }
    if (task.open_in) {
      return wait_for_open_session(task);
    }
    if (auto backing_off = wait_for_backoff(task)) {
      return backing_off;
    }
    if (input_.busy_paths.contains(place_of(task))) {
      look_again_within(session_check_step);
      return Wait{.reason = message("person_at_work",
                                    "your own Claude session is in mid-turn in this path"),
                  .for_session = true};
    }
    if (auto probed = wait_for_probe(holds)) {
      return probed;
    }
    if (automatic_runs_ >= input_.max_runs) {
      return Wait{.reason = message("no_free_run", "no free run (queue.max_auto_runs is {})",
                                    input_.max_runs)};
    }
    return wait_for_figures(task);
  }

  std::optional<Wait> wait_for_backoff(const Candidate& task) {
    if (task.retry_at && !is_backoff_over(*task.retry_at, now_.wall) && !has_come(*task.retry_at)) {
      return Wait{.reason = message("backing_off", "backing off"), .until = task.retry_at};
    }
    return std::nullopt;
  }

  std::optional<Wait> wait_for_budget(const Candidate& task) {
    const auto stop = overrun(task.account, task.is_spare, account_runs_[task.account]);
    if (!stop) {
      return std::nullopt;
    }
    if (!stop->ceiling.is_for_good) {
      // The person's use elsewhere can open a window, and a plan's change can empty one.
      constexpr std::chrono::minutes between_readings{30};
      await_reading(task.account, between_readings);
      look_again_within(wall_clock_step);
      has_come(stop->ceiling.until.value_or(now_.wall));
    }
    return Wait{.reason = stop->reason,
                .advice = message("run_despite_budget",
                                  "`cmdq run ID` starts a task in spite of its budget."),
                .until = stop->ceiling.is_reached() ? stop->ceiling.until : std::nullopt,
                .needs_person = stop->ceiling.is_for_good,
                .for_quota = true};
  }

  std::optional<Wait> wait_for_figures(const Candidate& task) {
    const Standing& standing = standing_of(task.account);
    if ((!input_.has_budget(task.account) && !task.is_spare) || standing.is_billed ||
        reporting_.contains(task.account) ||
        (!standing.check.wanted && is_recent(last_seen(standing.usage), input_.figures_last))) {
      return std::nullopt;
    }
    if (const auto scout = scouts_.find(task.account); scout != scouts_.end()) {
      return Wait{.reason = message("usage_unknown", "the usage is unknown until {} reports it",
                                    label(scout->second))};
    }
    return await_reading(task.account, input_.figures_last)
               ? std::optional(Wait{.reason = message("reading_usage", "reading the usage"),
                                    .is_brief = true})
               : std::nullopt;
  }

  // Has the client asked for figures, unless that would bring no news. True while it is being
  // asked.
  bool await_reading(const std::string& account, Millis max_age) {
    const Standing& standing = standing_of(account);
    if (!standing.check.wanted &&
        !is_recent(std::max(last_seen(standing.usage), standing.check.finished_at),
                   standing.check.is_futile() ? futile_check_step : max_age)) {
      decision_.read_usage.insert(account);
    }
    return standing.check.wanted || decision_.read_usage.contains(account);
  }

  bool is_recent(std::optional<WallTime> time, Millis max_age) const {
    return time && std::chrono::abs(now_.wall - *time) < max_age;
  }

  const Standing& standing_of(const std::string& account) const {
    static const Standing unknown;
    const auto found = input_.standings.find(account);
    return found == input_.standings.end() ? unknown : found->second;
  }

  std::optional<Overrun> overrun(const std::string& account, bool is_spare, int other_runs) {
    const auto [known, is_new] = ceilings_.try_emplace({account, is_spare});
    if (is_new) {
      const Standing& standing = standing_of(account);
      known->second =
          ceilings_at(now_.wall, input_.budget, standing.usage, standing.person, is_spare);
    }
    return reached(known->second, other_runs);
  }

  std::optional<Wait> why_not_now(const Candidate& task) {
    const auto holds = holds_on(task.account, task.model);
    if (auto held = wait_for_holds(holds)) {
      return held;
    }
    if (const auto other = other_task_in_session_of(task)) {
      return Wait{.reason =
                      message("session_in_use", "{} is under way in its session", label(*other))};
    }
    if (task.open_in) {
      return wait_for_open_session(task);
    }
    if (path_runs_[place_of(task)] >= input_.max_runs_per_path) {
      return Wait{.reason = message("no_free_run_in_path",
                                    "no free run in its path (queue.max_runs_per_path is {})",
                                    input_.max_runs_per_path)};
    }
    return wait_for_probe(holds);
  }

  std::optional<TaskId> other_task_in_session_of(const Candidate& task) const {
    if (const auto holder = session_holders_.find(task.conversation);
        holder != session_holders_.end()) {
      return holder->second;
    }
    const auto begun = std::ranges::find_if(input_.waiting, [&](const Candidate& other) {
      return other.owns_path && other.conversation == task.conversation;
    });
    return task.owns_path || begun == input_.waiting.end() ? std::nullopt
                                                           : std::optional(begun->id);
  }

  std::optional<Wait> wait_for_probe(const std::vector<const Hold*>& holds) const {
    for (const Hold* hold : holds) {
      if (const auto probe = probes_.find(hold); probe != probes_.end()) {
        return Wait{.reason =
                        joined({hold->obstacle.reason,
                                message("tries_first", "{} tries first", label(probe->second))},
                               "; ")};
      }
    }
    return std::nullopt;
  }

  Wait wait_for_open_session(const Candidate& task) {
    if (!task.is_claimed) {
      look_again_within(session_check_step);
    }
    return {.reason = message("session_open", "its session is open in {}",
                              task.open_in.value_or(Message())),
            .needs_person = input_.switches.paused,
            .for_session = !task.is_claimed};
  }

  // For each task that cannot start without a person, the one that is at the root of that.
  std::map<TaskId, OpenStep> find_culprits() const {
    std::map<TaskId, OpenStep> culprits;
    std::multimap<TaskId, TaskId> followers;
    std::vector<TaskId> stuck;
    for (const auto& [task, steps] : input_.behind) {
      for (const OpenStep& step : steps) {
        followers.emplace(step.id, task);
        if (wait_for_step(step).needs_person && !input_.switches.paused &&
            culprits.emplace(task, step).second) {
          stuck.push_back(task);
        }
      }
    }
    for (std::size_t next = 0; next < stuck.size(); ++next) {
      for (auto [each, end] = followers.equal_range(stuck[next]); each != end; ++each) {
        if (culprits.emplace(each->second, culprits.at(stuck[next])).second) {
          stuck.push_back(each->second);
        }
      }
    }
    return culprits;
  }

  Wait wait_for_culprit(TaskId task, const OpenStep& step, const OpenStep& culprit) const {
    Wait behind = wait_for_step(culprit);
    if (std::ranges::count(input_.behind.at(task), culprit.id, &OpenStep::id) == 0) {
      behind.reason =
          message("after_a_stuck_one", "{}, and so {}", wait_for_step(step).reason, behind.reason);
    }
    return behind;
  }

  Wait wait_for_step(const OpenStep& step) const {
    const std::string name = label(step.id);
    if (!step.is_deleted && (is_waiting(step.status) || step.status == Status::running)) {
      Wait behind = wait_behind(
          step.id, step.is_link ? message("after_task", "after {}", name)
                                : message("after_in_chain", "after {} in its chain", name));
      behind.needs_person = behind.needs_person || input_.switches.paused;
      return behind;
    }
    if (!step.is_link) {
      return {.reason = message("after_stuck_step", "after {} in its chain ({})", name,
                                title_of(step.status)),
              .needs_person = true};
    }
    const Message state = step.status == Status::done
                              ? message("work_taken_back", "its work was taken back")
                              : title_of(step.status);
    return {.reason = message("after_stuck_task", "after {} ({})", name,
                              step.is_deleted ? message("is_deleted", "deleted") : state),
            .advice = message("mend_or_unlink",
                              "Those after {} start once it is Done. `cmdq edit ID --after ''` "
                              "lets one go without it.",
                              name),
            .needs_person = true};
  }

  std::optional<Wait> wait_for_holds(const std::vector<const Hold*>& holds) {
    const auto longest = std::ranges::max_element(holds, {}, [&](const Hold* hold) {
      return hold->is_due(now_.wall) ? WallTime() : hold->next_try;
    });
    if (longest == holds.end() || (*longest)->is_due(now_.wall) || has_come((*longest)->next_try)) {
      return std::nullopt;
    }
    const Hold& hold = **longest;
    return Wait{.reason = hold.obstacle.reason,
                .advice = hold.obstacle.advice,
                .until = hold.next_try,
                .needs_person = hold.needs_person() || input_.switches.paused,
                .for_quota = hold.obstacle.resets()};
  }

  Wait wait_in_path(TaskId holder) const {
    return wait_behind(holder,
                       message("after_in_path", "after {} in the same project", label(holder)));
  }

  Wait wait_behind(TaskId holder, Message reason) const {
    const auto its_wait = decision_.waits.find(holder);
    return {.reason = std::move(reason),
            .behind = holder,
            .needs_person = its_wait != decision_.waits.end() && its_wait->second.needs_person};
  }

  void wait(const Candidate& task, Wait why) { decision_.waits.emplace(task.id, std::move(why)); }

  void start(const Candidate& task) {
    decision_.start.push_back(task);
    ++path_runs_[place_of(task)];
    automatic_runs_ += task.run_now ? 0 : 1;
    if (!task.needs_agent) {
      return;
    }
    scouts_.emplace(task.account, task.id);
    ++account_runs_[task.account];
    for (const Hold* hold : holds_on(task.account, task.model)) {
      probes_.emplace(hold, task.id);
    }
  }

  std::vector<const Hold*> holds_on(const std::string& account,
                                    const std::optional<std::string>& model) const {
    std::vector<const Hold*> binding;
    for (const Hold& hold : input_.holds) {
      if (hold.binds(account, model)) {
        binding.push_back(&hold);
      }
    }
    return binding;
  }

  // Asking about a deadline that has not come also books a look at it, so none can be forgotten.
  bool has_come(WallTime deadline) {
    return has_run_out(std::min<Millis>(deadline - now_.wall, wall_clock_step));
  }
  bool has_come(AwakeTime deadline) { return has_run_out(deadline - now_.awake); }
  bool has_run_out(Millis left) {
    if (left <= Millis::zero()) {
      return true;
    }
    look_again_within(left);
    return false;
  }
  void look_again_within(Millis time) {
    decision_.look_again_in = sooner(time, decision_.look_again_in);
  }

  const DecisionInput& input_;
  Now now_;
  std::size_t automatic_runs_ = 0;
  std::map<std::string, std::size_t> path_runs_;
  std::map<std::string, int> account_runs_;
  std::map<ConversationId, TaskId> session_holders_;
  std::map<std::string, TaskId> path_holders_;
  std::map<const Hold*, TaskId> probes_;
  // By account: a run that has yet to report the usage, and whether one has and so keeps it
  // current.
  std::map<std::string, TaskId> scouts_;
  std::set<std::string> reporting_;
  std::set<TaskId> held_unstarted_;
  std::map<std::pair<std::string, bool>, Ceilings>
      ceilings_;  // By account, and whether for spare work.
  Decision decision_;
};

}  // namespace

Decision decide(const DecisionInput& input, Now now) {
  return Decider(input, now).decide();
}

}  // namespace cmdq
