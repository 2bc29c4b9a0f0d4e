#include "tests/simulation/world.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include "core/queue/decide.hpp"

namespace cmdq::simulation {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;

constexpr Seconds step = 15s;
constexpr WallTime first_monday{days(4)};
constexpr double weeks_in_a_window = 0.06;
constexpr const char* account = "claude";

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(engine_);
  }
  int from(int low, int high) { return std::uniform_int_distribution(low, high)(engine_); }
  Millis within(Millis low, Millis high) {
    return step * from(static_cast<int>(low / step), static_cast<int>(high / step));
  }

 private:
  std::mt19937 engine_;
};

Budget budget_under(Policy policy, WallTime now) {
  if (policy >= Policy::budgets) {
    const WallTime last = std::chrono::floor<days>(now - 9h) + 9h;
    return {.reserve = policy == Policy::budgets ? 25 : 50,
            .weekly_reserve = 25,
            .yield = 70,
            .back_at = Returns{last, last + days(1)},
            .back_at_percent = 20};
  }
  return policy == Policy::fixed_cap ? Budget{.reserve = 25, .weekly_reserve = 25} : Budget();
}

// The account as the server knows it.
struct Meter {
  UsageWindow hours;
  UsageWindow week{.resets_at = first_monday + seven_days};

  void charge(double percent, WallTime now) {
    hours.resets_at = hours.resets_at.value_or(now + five_hours);
    hours.used_percent += percent;
    week.used_percent += percent * weeks_in_a_window;
  }

  Usage read(WallTime now) const {
    return {UsageWindow{hours.used_percent, hours.resets_at, now},
            UsageWindow{week.used_percent, week.resets_at, now}};
  }
};

struct Workday {
  WallTime arrives;
  WallTime leaves;
  WallTime queues_at;
  double intensity = 1;

  bool is_working(WallTime now) const {
    const Millis time_of_day = now - std::chrono::floor<days>(now);
    return now >= arrives && now < leaves && (time_of_day < 12h || time_of_day >= 13h);
  }
};

struct Work {
  double left = 0;
  double in_flight = 0;  // Charged when it is sent, and reported only with its answer.
  WallTime next_event{};
};

class World {
 public:
  World(Policy policy, Backlog backlog, unsigned seed)
      : policy_(policy),
        backlog_(backlog),
        person_(seed),
        arrivals_(seed + 1),
        requests_(seed + 2) {}

  Score play(int weeks) && {
    for (; now_ <= first_monday + (weeks * seven_days); now_ += step) {
      input_.budget = budget_under(policy_, now_);
      reset_windows();
      live_the_day();
      take_answers();
      carry_out(decide(input_, {.wall = now_}));
      send_requests();
    }
    return score_;
  }

 private:
  Standing& known() { return input_.standings[account]; }

  // What cmdq is told leaves out the requests that are under way.
  void report() {
    Meter answered = meter_;
    for (const Run& run : input_.runs) {
      const double unreported = std::min(work_.at(run.task).in_flight, answered.hours.used_percent);
      answered.hours.used_percent -= unreported;
      answered.week.used_percent -= unreported * weeks_in_a_window;
    }
    known().usage = answered.read(now_);
  }

  // Negative past a ceiling.
  double room_at(WallTime time) {
    const Ceilings ceilings =
        ceilings_at(time, budget_under(policy_, time), meter_.read(time), known().prompted_at);
    return std::min(ceilings.five_hour.percent - meter_.hours.used_percent,
                    (ceilings.seven_day.percent - meter_.week.used_percent) / weeks_in_a_window);
  }

  void reset_windows() {
    const double unused = work_.empty() ? 0 : std::max(room_at(now_ - step), 0.0);
    if (!meter_.hours.resets_at) {
      score_.left_unused += unused * (std::chrono::duration<double>(step) / five_hours);
    } else if (!meter_.hours.is_current(now_)) {
      score_.left_unused += unused;
      meter_.hours = {};
    }
    if (!meter_.week.is_current(now_)) {
      score_.lapsed += std::max(100 - meter_.week.used_percent, 0.0);
      meter_.week = {.resets_at = now_ + seven_days};
    }
    std::erase_if(input_.holds, [&](const Hold& hold) { return hold.next_try <= now_; });
  }

  void live_the_day() {
    if (now_ == std::chrono::floor<days>(now_) && (now_ - first_monday) % seven_days < days(5)) {
      day_ = {.arrives = now_ + person_.within(8h + 45min, 9h + 30min),
              .leaves = now_ + person_.within(17h, 19h),
              .queues_at = now_ + person_.within(21h, 23h + 45min),
              .intensity = person_.between(0.5, 1.5)};
    }
    if (backlog_ == Backlog::endless) {
      add_tasks(12 - static_cast<int>(work_.size()));
    } else if (now_ == day_.queues_at) {
      add_tasks(arrivals_.from(8, 24));
    }
    if (!day_.is_working(now_)) {
      return;
    }
    const bool is_locked_out = limit_in(meter_.read(now_), now_).has_value();
    score_.locked_out += is_locked_out ? step : 0s;
    if (now_ >= next_prompt_) {
      const double cost = day_.intensity * person_.between(0.4, 1.6);
      next_prompt_ = now_ + person_.within(1min, 11min);
      meter_.charge(is_locked_out ? 0 : cost, now_);
      known().prompted_at = now_;
      report();
    }
  }

  void add_tasks(int count) {
    for (int added = 0; added < count; ++added) {
      const TaskId id{++last_id_};
      work_[id].left = arrivals_.between(5, 25);
      tasks_[id] = {.id = id,
                    .conversation = ConversationId{last_id_},
                    .account = account,
                    .path = "/project-" + std::to_string(arrivals_.from(1, 4)),
                    .position = last_id_};
    }
    if (count > 0) {
      line_up();
    }
  }

  // The first waiting task of each path, as the store would pick them.
  void line_up() {
    input_.waiting.clear();
    std::set<std::string> paths;
    for (const auto& [id, task] : tasks_) {
      if (paths.insert(task.path).second && std::ranges::count(input_.runs, id, &Run::task) == 0) {
        input_.waiting.push_back(task);
      }
    }
  }

  void end_run(const Run& run) {
    input_.pulses.erase(run.id);
    std::erase_if(input_.runs, [&](const Run& each) { return each.id == run.id; });
    if (work_.at(run.task).left <= 0) {
      ++score_.tasks_finished;
      work_.erase(run.task);
      tasks_.erase(run.task);
    }
    line_up();
  }

  void take_answers() {
    for (const Run& run : std::vector(input_.runs)) {
      if (Work& work = work_.at(run.task); work.in_flight > 0 && work.next_event <= now_) {
        work.left -= std::exchange(work.in_flight, 0);
        work.next_event = now_ + requests_.within(0s, 30s);
        report();
        if (work.left <= 0) {
          end_run(run);
        }
      }
    }
  }

  void carry_out(const Decision& decision) {
    for (const Run& run : std::vector(input_.runs)) {
      if (decision.stop.contains(run.id)) {
        work_.at(run.task).in_flight = 0;  // Paid for, and lost.
        end_run(run);
      }
    }
    for (const Candidate& task : decision.start) {
      const RunId id{++last_run_};
      tasks_.at(task.id).owns_path = true;
      input_.runs.push_back({.id = id,
                             .task = task.id,
                             .conversation = task.conversation,
                             .account = account,
                             .path = task.path,
                             .started_at = now_});
      input_.pulses[id] = {.watchdogs = {.silence = seven_days, .duration = seven_days}};
      line_up();
    }
    if (!decision.read_usage.empty()) {
      report();
    }
  }

  void send_requests() {
    for (const Run& run : std::vector(input_.runs)) {
      Work& work = work_.at(run.task);
      if (work.in_flight > 0 || work.next_event > now_) {
        continue;
      }
      if (const auto limit = limit_in(meter_.read(now_), now_)) {
        raise_hold(input_.holds, *limit,
                   {.account = account, .run = run.id, .newest_run = RunId{last_run_}, .at = now_},
                   5s);
        end_run(run);
        continue;
      }
      work.in_flight = requests_.between(0.5, largest_request);
      work.next_event = now_ + requests_.within(15s, 75s);
      meter_.charge(work.in_flight, now_);
      score_.used_by_tasks += work.in_flight;
      score_.worst_overshoot = std::max(score_.worst_overshoot, -room_at(now_));
    }
  }

  Policy policy_;
  Backlog backlog_;
  Dice person_;
  Dice arrivals_;
  Dice requests_;
  WallTime now_ = first_monday;
  Meter meter_;
  Workday day_;
  WallTime next_prompt_;
  std::map<TaskId, Candidate> tasks_;
  std::map<TaskId, Work> work_;
  std::int64_t last_id_ = 0;
  std::int64_t last_run_ = 0;
  DecisionInput input_{.max_runs = 3};
  Score score_;
};

}  // namespace

Score play(Policy policy, Backlog backlog, int weeks, unsigned seed) {
  return World(policy, backlog, seed).play(weeks);
}

}  // namespace cmdq::simulation
