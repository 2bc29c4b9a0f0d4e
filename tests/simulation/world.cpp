#include "tests/simulation/world.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "core/queue/forecast.hpp"
#include "tests/simulation/witness.hpp"

namespace cmdq::simulation {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;

constexpr double weeks_in_a_window = 0.06;
constexpr int projects = 4;
constexpr const char* account = "claude";
// After a prompt the person waits for an answer or writes the next, for at most this long.
constexpr Seconds at_work_for = 11min;

Budget budget_under(Policy policy, WallTime now) {
  if (policy == Policy::budgets || policy == Policy::half_in_reserve) {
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
  UsageWindow week;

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

struct Work {
  double left = 0;
  double in_flight = 0;  // Charged when it is sent, and reported only with its answer.
  WallTime next_event{};
  WallTime added_at{};
  double tokens = 0;  // Of its run.
  Spending spent{.account = account};
  std::optional<Outlook> planned;
};

class World {
 public:
  World(const Life& life, Setup setup)
      : life_(life),
        setup_(setup),
        person_(setup.seed),
        arrivals_(setup.seed + 1),
        requests_(setup.seed + 2),
        now_(life.begins),
        scored_from_(life.begins + history) {
    meter_.week.resets_at =
        life.begins + (life.week_resets_after > 0s ? life.week_resets_after : seven_days);
    for (const Prompt& prompt : life.prompts) {
      asked_before_.push_back(asked_before_.back() + prompt.percent);
    }
  }

  Score play() && {
    for (; now_ <= life_.ends; now_ += step) {
      reset_windows();
      live();
      if (now_ <= scored_from_) {
        score_ = {};
      } else if (setup_.policy != Policy::no_queue) {
        run_the_queue();
      }
    }
    return score_;
  }

 private:
  Standing& known() { return input_.standings[account]; }

  void run_the_queue() {
    const int added = add_tasks();
    if (work_.empty()) {
      return;  // An idle broker does not wake.
    }
    if (heard_at_ < prompted_at_) {
      report();
    }
    take_answers();
    if (setup_.policy == Policy::learnt &&
        now_ >= learnt_at_ + time_to_relearn(known().person.habits)) {
      known().person.habits = witness_.habits(now_);
      learnt_at_ = now_;
    }
    input_.budget =
        setup_.policy == Policy::oracle ? foreseen_budget() : budget_under(setup_.policy, now_);
    if (added > 0 && setup_.plans && ++nights_ % 4 == 0) {
      plan(added);
    }
    // While all is held, looking less often than the broker does saves most of the time.
    if (!input_.runs.empty() || heard_at_ + step >= now_ || now_.time_since_epoch() % 1min == 0s) {
      carry_out(decide(input_, {.wall = now_}));
    }
    send_requests();
  }

  Budget foreseen_budget() const {
    const auto asked_until = [&](WallTime end) {
      const auto last =
          std::ranges::lower_bound(life_.prompts, end, {}, &Prompt::at) - life_.prompts.begin();
      const double asked =
          asked_before_.at(static_cast<std::size_t>(last)) - asked_before_.at(next_prompt_);
      return asked > 0 || now_ < at_work_until_ ? std::max(asked, 0.0) + (2 * largest_request) : 0;
    };
    const auto whole = [](double percent) {
      return static_cast<int>(std::min(std::ceil(percent), 99.0));
    };
    return {.reserve = whole(asked_until(meter_.hours.resets_at.value_or(now_ + five_hours))),
            .weekly_reserve =
                whole(weeks_in_a_window * asked_until(meter_.week.resets_at.value_or(now_)))};
  }

  // What `cmdq plan` would say of the tasks that have just been added.
  void plan(int added) {
    std::vector<Job> jobs;
    const auto cases =
        std::make_shared<const std::vector<Estimate>>(cases_from(done_, account, ""));
    for (const auto& [id, task] : tasks_) {
      const Estimate estimate = estimate_from(done_, account, "");
      jobs.push_back({.task = task,
                      .estimate = estimate,
                      .worked = std::min(work_.at(id).spent.time, estimate.time * 9 / 10),
                      .cases = cases});
    }
    report();
    const Forecast planned = forecast(
        input_, jobs, [&](WallTime time) { return budget_under(setup_.policy, time); }, now_);
    for (const Outlook& outlook :
         std::span(planned.outlooks).last(static_cast<std::size_t>(added))) {
      work_.at(outlook.task).planned = outlook;
    }
  }

  // What cmdq is told leaves out the requests that are under way.
  void report() {
    Meter answered = meter_;
    for (const Run& run : input_.runs) {
      const double unreported = std::min(work_.at(run.task).in_flight, answered.hours.used_percent);
      answered.hours.used_percent -= unreported;
      answered.week.used_percent -= unreported * weeks_in_a_window;
    }
    for (auto [window, before] : {std::pair(&answered.hours, known().usage.five_hour),
                                  std::pair(&answered.week, known().usage.seven_day)}) {
      if (before && before->resets_at == window->resets_at) {
        window->used_percent = std::max(window->used_percent, before->used_percent);
      }
    }
    known().usage = answered.read(now_);
    // Claude reports whole percents.
    Usage rounded = known().usage;
    for (auto* window : {&rounded.five_hour, &rounded.seven_day}) {
      *window = UsageWindow{std::round(window->value_or(UsageWindow()).used_percent),
                            window->value_or(UsageWindow()).resets_at, now_};
    }
    witness_.hear(rounded, now_ < prompted_at_ + 1min);
    heard_at_ = now_;
  }

  // Negative past a ceiling.
  double room_at(WallTime time) {
    const Ceilings ceilings = ceilings_at(
        time, setup_.policy == Policy::oracle ? input_.budget : budget_under(setup_.policy, time),
        meter_.read(time), known().person);
    return std::min(ceilings.five_hour.percent - meter_.hours.used_percent,
                    (ceilings.seven_day.percent - meter_.week.used_percent) / weeks_in_a_window);
  }

  void reset_windows() {
    const auto unused = [&] { return work_.empty() ? 0 : std::max(room_at(now_ - step), 0.0); };
    if (!meter_.hours.resets_at && now_.time_since_epoch() % 5min == 0s) {
      score_.left_unused += unused() * (std::chrono::duration<double>(5min) / five_hours);
    } else if (!meter_.hours.is_current(now_)) {
      score_.left_unused += unused();
      meter_.hours = {};
    }
    if (!meter_.week.is_current(now_)) {
      score_.lapsed += std::max(100 - meter_.week.used_percent, 0.0);
      ++score_.weeks_reset;
      meter_.week = {.resets_at = now_ + seven_days};
    }
    std::erase_if(input_.holds, [&](const Hold& hold) { return hold.next_try <= now_; });
  }

  void live() {
    if (now_ == std::chrono::floor<days>(now_)) {
      // Models and caches make a token cost more on some days than on others.
      tokens_per_percent_ = 20000 * person_.between(0.7, 1.4);
      const bool is_weekday =
          std::chrono::weekday(std::chrono::floor<days>(now_)).iso_encoding() <= 5;
      queues_at_ = is_weekday ? now_ + person_.within(21h, 23h + 45min) : WallTime();
    }
    const bool is_locked_out = std::max(meter_.hours.used_percent, meter_.week.used_percent) >= 100;
    for (; next_prompt_ < life_.prompts.size() && life_.prompts[next_prompt_].at <= now_;
         ++next_prompt_) {
      if (!is_locked_out) {
        meter_.charge(life_.prompts[next_prompt_].percent, now_);
        witness_.hear_of_tokens(now_, life_.prompts[next_prompt_].percent * tokens_per_percent_);
      }
      known().person.prompted_at = prompted_at_ = now_;
      at_work_until_ = now_ + at_work_for;
    }
    score_.locked_out += is_locked_out && now_ < at_work_until_ ? step : 0s;
  }

  // Returns how many.
  int add_tasks() {
    const int tonight = now_ == queues_at_ ? arrivals_.from(8, 24) : 0;
    const int count =
        setup_.backlog == Backlog::endless ? 12 - static_cast<int>(work_.size()) : tonight;
    for (int added = 0; added < count; ++added) {
      const TaskId id{++last_id_};
      work_[id] = {.left = arrivals_.between(5, 25), .added_at = now_};
      tasks_[id] = {.id = id,
                    .conversation = ConversationId{last_id_},
                    .account = account,
                    .path = "/project-" + std::to_string(arrivals_.from(1, projects)),
                    .position = last_id_};
    }
    if (count > 0) {
      line_up();
    }
    return count;
  }

  // The first waiting task of each path, as the store would pick them.
  void line_up() {
    input_.waiting.clear();
    std::set<std::string> paths;
    for (const auto& [id, task] : tasks_) {
      if (paths.size() == projects) {
        break;
      }
      if (paths.insert(task.path).second && std::ranges::count(input_.runs, id, &Run::task) == 0) {
        input_.waiting.push_back(task);
      }
    }
  }

  void end_run(const Run& run) {
    input_.pulses.erase(run.id);
    std::erase_if(input_.runs, [&](const Run& each) { return each.id == run.id; });
    Work& work = work_.at(run.task);
    work.spent.shares += witness_.end(run.id, now_, std::exchange(work.tokens, 0)).shares;
    work.spent.time += now_ - run.started_at;
    if (work.left <= 0) {
      ++score_.tasks_finished;
      score_.done_overnight += now_ <= work.added_at + 12h ? 1 : 0;
      if (const auto& planned = work.planned) {
        ++score_.planned;
        score_.done_as_planned += planned->earliest <= now_ && now_ <= planned->latest ? 1 : 0;
      }
      done_.push_back(work.spent);
      done_.erase(done_.begin(), done_.end() - std::min<std::ptrdiff_t>(std::ssize(done_), 200));
      work_.erase(run.task);
      tasks_.erase(run.task);
    }
    line_up();
  }

  void take_answers() {
    for (const Run& run : std::vector(input_.runs)) {
      if (Work& work = work_.at(run.task); work.in_flight > 0 && work.next_event <= now_) {
        work.tokens += work.in_flight * queues_tokens_per_percent_;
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
      witness_.begin(input_.runs.back(), known().usage);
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

  const Life& life_;
  Setup setup_;
  Dice person_;
  Dice arrivals_;
  Dice requests_;
  WallTime now_;
  WallTime scored_from_;
  Meter meter_;
  std::vector<double> asked_before_{0};  // Each prompt.
  std::size_t next_prompt_ = 0;
  WallTime prompted_at_;
  WallTime at_work_until_;
  WallTime queues_at_;
  double tokens_per_percent_ = 0;
  // The queue may well use another model than the person.
  double queues_tokens_per_percent_ = 20000 * Dice(setup_.seed + 4).between(0.7, 1.4);
  Witness witness_;
  int nights_ = 0;
  WallTime heard_at_;
  WallTime learnt_at_;
  std::vector<Spending> done_;
  std::map<TaskId, Candidate> tasks_;
  std::map<TaskId, Work> work_;
  std::int64_t last_id_ = 0;
  std::int64_t last_run_ = 0;
  DecisionInput input_{.max_runs = 3};
  Score score_;
};

}  // namespace

Score play(const Life& life, Setup setup) {
  return World(life, setup).play();
}

Weekly weekly(const Life& life, const Score& score, const Score& alone) {
  const double weeks =
      std::chrono::duration<double>(life.ends - life.begins - history) / seven_days;
  const std::chrono::duration<double, std::ratio<60>> added =
      std::max(score.locked_out - alone.locked_out, Millis::zero());
  return {added.count() / weeks, score.tasks_finished / weeks,
          score.lapsed / std::max(score.weeks_reset, 1), score.done_overnight / weeks};
}

}  // namespace cmdq::simulation
