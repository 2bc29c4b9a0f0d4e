#include "core/queue/decide.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace cmdq {
namespace {

class Decider {
 public:
  Decider(const Situation& situation, Now now)
      : situation_(situation), now_(now), run_count_(situation.runs.size()) {}

  Decision decide() && {
    for (const Run& run : situation_.runs) {
      path_holders_.emplace(run.path, run.task);
      for (const Hold* hold : holds_on(run.account, run.model)) {
        if (hold->is_probed_by(run.id)) {
          probes_.emplace(hold, run.task);
        }
      }
      if (const auto reason = run.stop_reason ? std::nullopt : why_stop(run)) {
        decision_.stop.emplace(run.id, *reason);
      }
    }

    for (const Candidate& task : waiting_in_turn()) {
      if (auto wait = why_wait(task)) {
        decision_.waits.emplace(task.id, std::move(*wait));
      } else {
        start(task);
      }
      path_holders_.emplace(task.path, task.id);
    }
    return std::move(decision_);
  }

 private:
  std::vector<Candidate> waiting_in_turn() const {
    std::vector<Candidate> tasks = situation_.waiting;
    std::ranges::sort(tasks, {}, [](const Candidate& task) {
      return std::tuple(!task.owns_path, task.position, task.id);
    });
    std::map<std::string, RunId> last_probes;
    for (const Candidate& task : tasks) {
      const bool rotates =
          std::ranges::any_of(holds_on(task.account, task.model),
                              [](const Hold* hold) { return !hold->obstacle.resets(); });
      last_probes.emplace(task.path, rotates ? task.last_run : RunId{});
    }
    std::ranges::stable_sort(tasks, {},
                             [&](const Candidate& task) { return last_probes.at(task.path); });
    return tasks;
  }

  std::optional<StopReason> why_stop(const Run& run) {
    if (situation_.switches.stopped) {
      return StopReason::shutdown;
    }
    const auto found = situation_.pulses.find(run.id);
    if (found == situation_.pulses.end()) {
      return std::nullopt;
    }
    const Pulse& pulse = found->second;
    if (pulse.activity == Activity::finished) {
      return has_come(pulse.last_output + linger_grace) ? std::optional(StopReason::lingering)
                                                        : std::nullopt;
    }
    for (const Hold* hold : holds_on(run.account, run.model)) {
      if (ends_run(*hold, run, pulse)) {
        return StopReason::held;
      }
    }
    if (has_come(run.started_awake + pulse.watchdogs.duration)) {
      return StopReason::too_long;
    }
    if (has_come(pulse.last_output + pulse.watchdogs.silence)) {
      return StopReason::silent;
    }
    return std::nullopt;
  }

  bool ends_run(const Hold& hold, const Run& run, const Pulse& pulse) {
    if (hold.is_probed_by(run.id) || hold.next_try <= now_.wall) {
      return false;
    }
    if (hold.obstacle.paid_overage) {
      return pulse.activity == Activity::working;
    }
    return hold.obstacle.kind == HoldKind::limit && has_come(hold.raised_at + limit_grace);
  }

  std::optional<Wait> why_wait(const Candidate& task) {
    if (situation_.switches.stopped) {
      return Wait{.reason = "cmdq is stopped; run `cmdq start`", .needs_person = true};
    }
    const auto holds = holds_on(task.account, task.model);
    if (auto wait = wait_for_holds(holds)) {
      return wait;
    }
    if (situation_.switches.paused) {
      return Wait{.reason = "the queue is paused; run `cmdq unpause`", .needs_person = true};
    }
    if (const auto holder = path_holders_.find(task.path); holder != path_holders_.end()) {
      return wait_behind(holder->second);
    }
    if (task.retry_at && !has_come(*task.retry_at)) {
      return Wait{.reason = "backing off", .until = task.retry_at};
    }
    if (situation_.busy_paths.contains(task.path)) {
      look_again_within(session_check_step);
      return Wait{.reason = "your own Claude session is in mid-turn in this path",
                  .for_session = true};
    }
    for (const Hold* hold : holds) {
      if (const auto probe = probes_.find(hold); probe != probes_.end()) {
        return Wait{.reason = hold->obstacle.reason + "; " + label(probe->second) + " tries first"};
      }
    }
    if (run_count_ >= situation_.max_runs) {
      return Wait{.reason = "no free run (queue.max_auto_runs is " +
                            std::to_string(situation_.max_runs) + ")"};
    }
    return std::nullopt;
  }

  std::optional<Wait> wait_for_holds(const std::vector<const Hold*>& holds) {
    const auto longest = std::ranges::max_element(holds, {}, &Hold::next_try);
    if (longest == holds.end() || has_come((*longest)->next_try)) {
      return std::nullopt;
    }
    const Hold& hold = **longest;
    return Wait{.reason = hold.obstacle.reason,
                .advice = hold.obstacle.advice,
                .until = hold.next_try,
                .needs_person = hold.needs_person() || situation_.switches.paused};
  }

  Wait wait_behind(TaskId holder) const {
    const auto its_wait = decision_.waits.find(holder);
    return {.reason = "after " + label(holder) + " in the same path",
            .needs_person = its_wait != decision_.waits.end() && its_wait->second.needs_person};
  }

  void start(const Candidate& task) {
    decision_.start.push_back(task);
    ++run_count_;
    for (const Hold* hold : holds_on(task.account, task.model)) {
      probes_.emplace(hold, task.id);
    }
  }

  std::vector<const Hold*> holds_on(const std::string& account,
                                    const std::optional<std::string>& model) const {
    std::vector<const Hold*> binding;
    for (const Hold& hold : situation_.holds) {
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

  const Situation& situation_;
  Now now_;
  std::size_t run_count_;
  std::map<std::string, TaskId> path_holders_;
  std::map<const Hold*, TaskId> probes_;
  Decision decision_;
};

}  // namespace

Decision decide(const Situation& situation, Now now) {
  return Decider(situation, now).decide();
}

}  // namespace cmdq
