#include "core/queue/forecast.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <set>
#include <utility>

namespace cmdq {
namespace {

using namespace std::chrono_literals;

class Forecaster {
 public:
  // With `luck`, the person's days are like past ones that it picks.
  Forecaster(DecisionInput start, std::vector<Job> jobs, WallTime now,
             std::optional<unsigned> luck = std::nullopt)
      : input_(std::move(start)),
        jobs_(std::move(jobs)),
        luck_(luck),
        start_(now),
        now_(now),
        end_(now + forecast_horizon) {
    for (const Job& job : jobs_) {
      indices_[job.task.id] = result_.outlooks.size();
      result_.outlooks.push_back({.task = job.task.id, .routine = job.routine});
    }
    std::erase_if(input_.runs,
                  [&](const Run& run) { return !indices_.contains(run.task) || run.stop_reason; });
    input_.busy_paths.clear();
    input_.switches = {};
  }

  Forecast run(const std::function<Budget(WallTime)>& budget_at) && {
    const auto back_at = budget_at(now_).back_at;
    return_at_ = back_at ? back_at->next : now_;
    while (now_ < end_ && !are_only_routines_left()) {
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
  // They never end, so they are followed for a day, or for as long as other work goes on.
  bool are_only_routines_left() const {
    return now_ >= start_ + std::chrono::days(1) &&
           std::ranges::all_of(result_.outlooks,
                               [](const Outlook& each) { return each.done_at || each.routine; });
  }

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
        times.insert(
            std::min<WallTime>(wait.until.value_or(end_), now_ + (wait.for_quota ? 30min : 1h)));
      }
    }
    std::map<std::string, Ceilings> all_ceilings;
    for (const Run& run : input_.runs) {
      // Near a ceiling it goes in small steps, much as a real run reports its use.
      const Job& job = job_of(run.task);
      if (!all_ceilings.contains(run.account)) {
        const Standing& standing = input_.standings[run.account];
        all_ceilings[run.account] =
            ceilings_at(now_, input_.budget, standing.usage, standing.person, run.is_spare);
      }
      const Ceilings& ceilings = all_ceilings.at(run.account);
      const auto part_that_fits = [&](const Ceiling& ceiling, double share, double least) {
        const double room =
            (ceiling.percent - ceiling.used) / static_cast<double>(input_.runs.size());
        return std::max(room, least) / std::max(share, least);
      };
      const double part =
          std::min(part_that_fits(ceilings.five_hour, job.estimate.shares.five_hour, 1),
                   part_that_fits(ceilings.seven_day, job.estimate.shares.seven_day, 0.1));
      const auto step = std::chrono::ceil<Millis>(job.estimate.time * std::min(part, 1.0));
      times.insert(now_ +
                   std::clamp<Millis>(std::min(job.estimate.time - job.worked, step), 1ms, 30min));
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
      live(standing, then);
      note_reset(account, standing.usage.five_hour, false, then);
      note_reset(account, standing.usage.seven_day, true, then);
      if (now_ < return_at_ && then >= return_at_) {
        result_.at_return[account] = standing.usage;
      }
    }
    now_ = then;
  }

  // Adds what the person uses until then.
  void live(Standing& standing, WallTime then) const {
    const Habits& habits = standing.person.habits;
    const WallTime from = std::max(now_, input_.budget.away_until.value_or(now_));
    if (!habits.is_known() || limit_in(standing.usage, now_)) {
      return;
    }
    const double own =
        luck_ ? habits.replayed(from, then, *luck_) : habits.need_between(from, then).usual;
    // The mean of many idle days and a busy one would open windows that nobody opens.
    if (own > 0.5 * (std::chrono::duration<double>(then - now_) / 1h)) {
      use(standing.usage, {own, own * habits.record().week_per_window});
      standing.person.prompted_at = luck_ ? then : standing.person.prompted_at;
    }
  }

  void work(const Run& run, Millis length) {
    Job& job = job_of(run.task);
    Outlook& outlook = outlook_of(run.task);
    const double part = std::chrono::duration<double>(length) / job.estimate.time;
    use(input_.standings[run.account].usage,
        {part * job.estimate.shares.five_hour, part * job.estimate.shares.seven_day});
    if (outlook.periods.empty() || outlook.periods.back().to != now_) {
      outlook.periods.push_back({.from = now_});
    }
    outlook.periods.back().to = now_ + length;
    job.worked += length;
    if (job.worked >= job.estimate.time) {
      outlook.done_at = now_ + length;
    }
  }

  // Some plans have only one of the windows. With no figures at all, it is taken to have both.
  void use(Usage& usage, const Shares& shares) const {
    const bool is_unknown = !last_seen(usage);
    if (usage.five_hour || is_unknown) {
      use(usage.five_hour, five_hours, shares.five_hour);
    }
    if (usage.seven_day || is_unknown) {
      use(usage.seven_day, seven_days, shares.seven_day);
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
  std::optional<unsigned> luck_;
  WallTime start_;
  WallTime now_;
  WallTime end_;
  WallTime return_at_{};
  WallTime changed_at_{};
  std::int64_t runs_begun_ = std::int64_t{1} << 60U;  // Above any real run's id.
  Forecast result_;
};

constexpr Estimate guess{.time = 10min, .shares = {.five_hour = 10, .seven_day = 1}};

std::vector<Spending> tasks_like(const std::vector<Spending>& history, const std::string& account,
                                 const std::string& project) {
  std::vector<Spending> alike;
  std::ranges::copy_if(history, std::back_inserter(alike),
                       [&](const Spending& past) { return past.account == account; });
  if (std::cmp_greater_equal(std::ranges::count(alike, project, &Spending::project),
                             enough_history)) {
    std::erase_if(alike, [&](const Spending& past) { return past.project != project; });
  }
  return alike;
}

std::vector<Job> as_luck_has_it(std::vector<Job> jobs, unsigned luck) {
  std::minstd_rand dice(1 + (luck * 7919));
  for (Job& job : jobs) {
    if (job.cases && !job.cases->empty()) {
      job.estimate = job.cases->at(dice() % job.cases->size());
      job.worked = std::min(job.worked, job.estimate.time * 9 / 10);
    }
  }
  return jobs;
}

// Widens each task's range to take in how that try went.
void take_in(Forecast& all, const Forecast& one) {
  for (std::size_t index = 0; index < all.outlooks.size(); ++index) {
    Outlook& outlook = all.outlooks[index];
    const auto& done_at = one.outlooks[index].done_at;
    outlook.earliest = outlook.earliest && done_at ? std::min(outlook.earliest, done_at)
                                                   : std::max(outlook.earliest, done_at);
    outlook.latest = outlook.latest && done_at ? std::max(outlook.latest, done_at) : std::nullopt;
  }
}

}  // namespace

std::vector<Estimate> cases_from(const std::vector<Spending>& history, const std::string& account,
                                 const std::string& project) {
  std::vector<Estimate> cases;
  for (const Spending& past : tasks_like(history, account, project)) {
    cases.push_back({std::max<Millis>(past.time, 1s), past.shares});
  }
  if (cases.size() < enough_history) {
    const Estimate mean = estimate_from(history, account, project);
    for (const double scale : {0.3, 0.6, 1.0, 2.0}) {
      cases.push_back({std::chrono::ceil<Millis>(mean.time * scale),
                       {mean.shares.five_hour * scale, mean.shares.seven_day * scale}});
    }
  }
  return cases;
}

Estimate estimate_from(const std::vector<Spending>& history, const std::string& account,
                       const std::string& project) {
  const std::vector<Spending> alike = tasks_like(history, account, project);
  if (alike.empty()) {
    return guess;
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

Forecast forecast(const DecisionInput& start, const std::vector<Job>& jobs,
                  const std::function<Budget(WallTime)>& budget_at, WallTime now) {
  // One more try falls outside the range of sixteen once in eight times. A try costs the square of
  // the jobs, so a long queue gets fewer, and by then its tasks' luck evens out.
  const auto tries =
      std::clamp<std::size_t>(60000 / std::max<std::size_t>(jobs.size() * jobs.size(), 1), 2, 16);
  Forecast result = Forecaster(start, jobs, now).run(budget_at);
  for (Outlook& outlook : result.outlooks) {
    outlook.earliest = outlook.latest = outlook.done_at;
  }
  for (unsigned luck = 0; luck < tries; ++luck) {
    take_in(result, Forecaster(start, as_luck_has_it(jobs, luck), now, luck).run(budget_at));
  }
  // The tries know nothing of stops that waste a request, or of tasks that are yet to be added.
  for (Outlook& outlook : result.outlooks) {
    if (outlook.earliest && outlook.latest) {
      outlook.latest = *outlook.latest + ((*outlook.latest - *outlook.earliest) / 5);
    }
  }
  std::erase_if(result.outlooks, [](const Outlook& each) { return each.routine && !each.done_at; });
  return result;
}

}  // namespace cmdq
