#include "app/accounts/accounts.hpp"
#include "app/reports/reports.hpp"
#include "app/tasks/tasks.hpp"
#include "core/engine/decision_input.hpp"
#include "core/engine/open_sessions.hpp"
#include "core/engine/policy.hpp"
#include "core/text/recurrence.hpp"

namespace cmdq::app {
namespace {

constexpr std::size_t most_tasks = 300;
constexpr std::size_t most_history = 200;

class Estimator {
 public:
  explicit Estimator(std::vector<Spending> history) : history_(std::move(history)) {}

  std::size_t size() const { return history_.size(); }

  Job job_for(const Candidate& task) {
    const auto [known, is_new] = known_.try_emplace({task.account, task.project});
    if (is_new) {
      known->second = {.estimate = estimate_from(history_, task.account, task.project),
                       .cases = std::make_shared<const std::vector<Estimate>>(
                           cases_from(history_, task.account, task.project))};
    }
    Job job = known->second;
    job.task = task;
    return job;
  }

 private:
  std::vector<Spending> history_;
  std::map<std::pair<std::string, std::string>, Job> known_;
};

Job job_for(store::Store& store, const Task& task, const DecisionInput& input,
            Estimator& estimator) {
  Job job = estimator.job_for(store.candidate(task.id));
  job.follows = store.open_links(task.id);
  for (const Task& step : task.parent && !task.owns_path ? store.chain_of(task.id) : Chain()) {
    if (step.step < task.step && step.status != Status::done) {
      job.follows.push_back({step.id, step.status});
    }
  }
  // A task that has outlasted its estimate is taken to be nearly through.
  Millis worked = task.owns_path ? sum_of(store.spending_of(task.id)).time : Millis::zero();
  for (const Run& run : input.runs) {
    worked = run.task == task.id ? std::max(worked, now() - run.started_at) : worked;
  }
  job.worked = std::min(worked, job.estimate.time * 9 / 10);
  job.task.needs_agent = true;
  job.task.working_tree = engine::working_tree_of(store, job.task.path, job.task.project);
  return job;
}

// The tasks that it will make, each after the one before.
void add_routine(const Routine& routine, Estimator& estimator, std::vector<Job>& jobs, Plan& plan) {
  constexpr int most_of_each = 8;
  const text::Recurrence every(routine.every);
  WallTime at = routine.next_at;
  for (int made = 0;
       made < most_of_each && at < plan.at + forecast_horizon && jobs.size() < most_tasks; ++made) {
    const std::int64_t serial = (std::int64_t{1} << 50U) + std::ssize(jobs);  // Above any real id.
    Job job = estimator.job_for({.id = TaskId{serial},
                                 .conversation = ConversationId{serial},
                                 .account = routine.account.account,
                                 .path = routine.in_worktree ? label(routine.id) : routine.project,
                                 .project = routine.project,
                                 .is_spare = routine.options.is_spare,
                                 .priority = routine.priority,
                                 .position = serial,
                                 .start_at = at});
    job.routine = routine.id;
    plan.tasks[job.task.id] = {
        .id = job.task.id, .prompt = routine.prompt, .conversation = {.path = routine.project}};
    jobs.push_back(std::move(job));
    at = std::chrono::floor<Millis>(every.next_after(std::max(at, plan.at), at));
  }
}

}  // namespace

Plan make_plan(Context& context) {
  update_usage(context);
  store::Store& store = context.store();
  const config::Settings& settings = context.settings();
  const auto sessions = engine::read_board(context.paths());
  const auto snapshot = store.read();
  const engine::Surroundings around{settings, sessions, now()};
  DecisionInput input = engine::decision_input(store, around);
  input.standings = engine::standings(store, around);
  Estimator estimator(store.spending_of_last_done(most_history));
  Plan plan{
      .at = around.now,
      .budget = describe_budget(context),
      .back_at = input.budget.back_at ? std::optional(input.budget.back_at->next) : std::nullopt,
      .switches = input.switches,
      .history = estimator.size(),
      .counts_person = std::ranges::any_of(
          input.standings, [](const auto& each) { return each.second.person.habits.is_known(); })};
  std::vector<Job> jobs;
  for (const TaskOutline& each : outline_open_tasks(context)) {
    if (!is_waiting(each.status) && each.status != Status::running) {
      continue;
    }
    if (jobs.size() < most_tasks) {
      jobs.push_back(job_for(store, plan.tasks[each.id] = store.task(each.id), input, estimator));
    } else {
      ++plan.left_out;
    }
  }
  for (const Routine& routine : store.routines()) {
    if (!routine.is_paused) {
      add_routine(routine, estimator, jobs, plan);
    }
  }
  plan.forecast = forecast(
      input, jobs, [&](WallTime time) { return engine::budget_at(settings, time, plan.switches); },
      plan.at);
  std::erase_if(plan.tasks, [&](const auto& each) {
    return std::ranges::count(plan.forecast.outlooks, each.first, &Outlook::task) == 0;
  });
  return plan;
}

}  // namespace cmdq::app
