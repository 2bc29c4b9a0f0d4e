#include "core/queue/forecast.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace cmdq {
namespace {

using namespace std::chrono_literals;

class Forecaster {
 public:
  Forecaster(DecisionInput start, std::vector<Job> jobs, WallTime now)
      : input_(std::move(start)), jobs_(std::move(jobs)), now_(now), end_(now + forecast_horizon) {
    for (const Job& job : jobs_) {
      indices_[job.task.id] = result_.outlooks.size();
      result_.outlooks.push_back({.task = job.task.id});
    }
    std::erase_if(input_.runs,
                  [&](const Run& run) { return !indices_.contains(run.task) || run.stop_reason; });
    input_.busy_paths.clear();
    input_.switches = {};
  }

  Forecast run(const std::function<Budget(WallTime)>& budget_at) && {
    const auto back_at = budget_at(now_).back_at;
    return_at_ = back_at ? back_at->next : now_;
    while (now_ < end_) {
      input_.budget = budget_at(now_);
      take_stock();
      const Decision decision = decide(input_, {.wall = now_});
      if (!carry_out(decision)) {
        const auto next = next_event(decision);
        if (!next) {
          break;
        }
        advance_to(*next);
      }
    }
    return std::move(result_);
  }

 private:
  Job& job_of(TaskId id) { return jobs_.at(indices_.at(id)); }
  Outlook& outlook_of(TaskId id) { return result_.outlooks.at(indices_.at(id)); }

  void take_stock() {
    input_.waiting.clear();
    input_.pulses.clear();
    for (const Job& job : jobs_) {
      if (!outlook_of(job.task.id).done_at &&
          std::ranges::count(input_.runs, job.task.id, &Run::task) == 0) {
        Candidate& task = input_.waiting.emplace_back(job.task);
        const auto open = std::ranges::find_if(job.follows, [&](const OpenStep& step) {
          return !indices_.contains(step.id) || !outlook_of(step.id).done_at;
        });
        task.after = open == job.follows.end() ? std::nullopt : std::optional(*open);
      }
    }
    for (const Run& run : input_.runs) {
      input_.pulses[run.id] = {
          .watchdogs = {.silence = forecast_horizon, .duration = forecast_horizon}};
    }
    std::erase_if(input_.holds,
                  [&](const Hold& hold) { return hold.is_due(now_) && !hold.needs_person(); });
    for (auto& [account, standing] : input_.standings) {
      standing.is_billed = true;  // So that nothing waits for figures, which are all known here.
      hold_if_full(account, standing.usage);
    }
  }

  void hold_if_full(const std::string& account, const Usage& usage) {
    const auto limit = limit_in(usage, now_);
    if (limit && std::ranges::none_of(input_.holds, [&](const Hold& hold) {
          return hold.binds(account, std::nullopt);
        })) {
      input_.holds.push_back({.account = account,
                              .obstacle = *limit,
                              .raised_at = now_ - limit_grace,
                              .next_try = limit->until.value_or(now_ + five_hours),
                              .newest_run = newest_run()});
    }
  }

  RunId newest_run() const { return RunId{runs_begun_}; }

  // True if it has changed anything.
  bool carry_out(const Decision& decision) {
    std::erase_if(input_.runs, [&](const Run& run) { return decision.stop.contains(run.id); });
    for (const Candidate& task : decision.start) {
      Candidate& own = job_of(task.id).task = task;
      own.owns_path = true;
      own.run_now = false;
      if (std::exchange(own.falls_back, false)) {
        move_chain(task);
      }
      input_.runs.push_back({.id = RunId{++runs_begun_},
                             .task = task.id,
                             .conversation = task.conversation,
                             .account = task.account,
                             .path = task.path,
                             .working_tree = task.working_tree,
                             .model = task.model,
                             .manual = task.run_now,
                             .is_spare = task.is_spare});
      outlook_of(task.id).obstacle = {};
    }
    for (const auto& [id, wait] : decision.waits) {
      outlook_of(id).obstacle = wait.reason;
    }
    // A task that is stopped and started at one instant must not stop the clock.
    return (!decision.stop.empty() || !decision.start.empty()) &&
           std::exchange(changed_at_, now_) != now_;
  }

  void move_chain(const Candidate& moved) {
    for (Job& job : jobs_) {
      if (job.task.conversation == moved.conversation) {
        job.task.account = moved.account;
        job.task.fallback.reset();
      }
    }
  }

  // Unset if nothing more can happen.
  std::optional<WallTime> next_event(const Decision& decision) {
    std::set<WallTime> times{return_at_};
    for (const auto& [id, wait] : decision.waits) {
      if (!wait.needs_person && (wait.until || wait.for_quota)) {
        times.insert(std::min<WallTime>(wait.until.value_or(end_), now_ + 1h));
      }
    }
    for (const Run& run : input_.runs) {
      // In steps of at most a percent of the window, much as a real run reports its use.
      const Job& job = job_of(run.task);
      const auto step = std::chrono::ceil<Millis>(job.estimate.time /
                                                  std::max(job.estimate.shares.five_hour, 1.0));
      const double used =
          input_.standings[run.account].usage.five_hour.value_or(UsageWindow()).used_percent;
      const bool is_far_from_any_ceiling =
          !input_.budget.is_set() && used + job.estimate.shares.five_hour < 80;
      times.insert(now_ +
                   std::max<Millis>(std::min(job.estimate.time - job.worked,
                                             is_far_from_any_ceiling ? job.estimate.time : step),
                                    1ms));
    }
    const auto next = times.upper_bound(now_);
    return next == times.end() ? std::nullopt : std::optional(*next);
  }

  void advance_to(WallTime then) {
    const Millis length = then - now_;
    for (const Run& run : input_.runs) {
      work(run, length);
    }
    std::erase_if(input_.runs,
                  [&](const Run& run) { return outlook_of(run.task).done_at.has_value(); });
    for (auto& [account, standing] : input_.standings) {
      note_reset(account, standing.usage.five_hour, false, then);
      note_reset(account, standing.usage.seven_day, true, then);
      if (now_ < return_at_ && then >= return_at_) {
        result_.at_return[account] = standing.usage;
      }
    }
    now_ = then;
  }

  void work(const Run& run, Millis length) {
    Job& job = job_of(run.task);
    Outlook& outlook = outlook_of(run.task);
    const double part = std::chrono::duration<double>(length) / job.estimate.time;
    Usage& usage = input_.standings[run.account].usage;
    use(usage.five_hour, five_hours, part * job.estimate.shares.five_hour);
    use(usage.seven_day, seven_days, part * job.estimate.shares.seven_day);
    if (outlook.periods.empty() || outlook.periods.back().to != now_) {
      outlook.periods.push_back({.from = now_});
    }
    outlook.periods.back().to = now_ + length;
    job.worked += length;
    if (job.worked >= job.estimate.time) {
      outlook.done_at = now_ + length;
    }
  }

  void use(std::optional<UsageWindow>& window, Millis length, double percent) const {
    if (!window || !window->resets_at || !window->is_current(now_)) {
      const double known = window && !window->resets_at ? window->used_percent : 0;
      window = UsageWindow{.used_percent = known, .resets_at = now_ + length};
    }
    window->used_percent = std::min(window->used_percent + percent, 100.0);
    window->seen_at = now_;
  }

  void note_reset(const std::string& account, std::optional<UsageWindow>& window, bool is_weekly,
                  WallTime then) {
    if (window && window->resets_at && !window->is_current(then)) {
      if (*window->resets_at > now_) {
        result_.resets.push_back({account, is_weekly, *window->resets_at});
      }
      window = UsageWindow{.seen_at = then};
    }
  }

  DecisionInput input_;
  std::vector<Job> jobs_;
  std::map<TaskId, std::size_t> indices_;
  WallTime now_;
  WallTime end_;
  WallTime return_at_{};
  WallTime changed_at_{};
  std::int64_t runs_begun_ = std::int64_t{1} << 60U;  // Above any real run's id.
  Forecast result_;
};

}  // namespace

Estimate estimate_from(const std::vector<Spending>& history, const std::string& account,
                       const std::string& project) {
  std::vector<Spending> alike;
  std::ranges::copy_if(history, std::back_inserter(alike),
                       [&](const Spending& past) { return past.account == account; });
  if (std::cmp_greater_equal(std::ranges::count(alike, project, &Spending::project),
                             enough_history)) {
    std::erase_if(alike, [&](const Spending& past) { return past.project != project; });
  }
  if (alike.empty()) {
    return {.time = 10min, .shares = {.five_hour = 10, .seven_day = 1}};
  }
  Estimate mean;
  const auto count = static_cast<double>(alike.size());
  for (const Spending& past : alike) {
    mean.time += past.time;
    mean.shares += {past.shares.five_hour / count, past.shares.seven_day / count};
  }
  mean.time = std::max<Millis>(mean.time / std::ssize(alike), 1s);
  return mean;
}

Forecast forecast(DecisionInput start, std::vector<Job> jobs,
                  const std::function<Budget(WallTime)>& budget_at, WallTime now) {
  return Forecaster(std::move(start), std::move(jobs), now).run(budget_at);
}

}  // namespace cmdq
