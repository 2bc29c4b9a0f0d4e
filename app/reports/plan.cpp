#include "app/accounts/accounts.hpp"
#include "app/reports/reports.hpp"
#include "app/setup/first_use.hpp"
#include "app/tasks/tasks.hpp"
#include "core/engine/decision_input.hpp"
#include "core/engine/open_sessions.hpp"
#include "core/engine/policy.hpp"

namespace cmdq::app {
namespace {

constexpr std::size_t most_tasks = 300;
constexpr std::size_t most_history = 200;

Job job_for(store::Store& store, const Task& task, const DecisionInput& input,
            const std::vector<Spending>& history) {
  Job job{
      .task = store.candidate(task.id),
      .estimate = estimate_from(history, task.conversation.account, task.conversation.project())};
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
  const std::vector<Spending> history = store.spending_of_last_done(most_history);
  Plan plan{
      .at = around.now,
      .budget = describe_budget(settings),
      .back_at = input.budget.back_at ? std::optional(input.budget.back_at->next) : std::nullopt,
      .switches = input.switches,
      .history = history.size()};
  std::vector<Job> jobs;
  for (const TaskOutline& each : outline_open_tasks(context)) {
    if (!is_waiting(each.status) && each.status != Status::running) {
      continue;
    }
    if (jobs.size() < most_tasks) {
      jobs.push_back(job_for(store, plan.tasks[each.id] = store.task(each.id), input, history));
    } else {
      ++plan.left_out;
    }
  }
  plan.forecast = forecast(
      std::move(input), std::move(jobs),
      [&](WallTime time) { return engine::budget_at(settings, time); }, plan.at);
  return plan;
}

}  // namespace cmdq::app
