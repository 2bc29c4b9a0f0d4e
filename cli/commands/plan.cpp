#include "cli/budgets.hpp"
#include "cli/commands/commands.hpp"
#include "cli/overview.hpp"
#include "cli/plan_view.hpp"
#include "cli/spending_view.hpp"
#include "cli/task_list.hpp"
#include "core/live/policy.hpp"
#include "core/live/sessions.hpp"
#include "core/live/situation.hpp"

namespace cmdq::cli {
namespace {

constexpr std::size_t most_tasks = 300;
constexpr std::size_t most_history = 200;

Job job_for(store::Store& store, const Task& task, const Situation& situation,
            const std::vector<Spending>& history) {
  Job job{
      .task = store.candidate(task.id),
      .estimate = estimate_from(history, task.conversation.account, task.conversation.project())};
  for (const Task& step : task.parent ? store.chain_of(task.id) : Chain()) {
    if (step.step < task.step && step.status != Status::done) {
      job.follows = step.id;
    }
  }
  // A task that has outlasted its estimate is taken to be nearly through.
  Millis worked = task.owns_path ? sum_of(store.spending_of(task.id)).time : Millis::zero();
  for (const Run& run : situation.runs) {
    worked = run.task == task.id ? std::max(worked, now() - run.started_at) : worked;
  }
  job.worked = std::min(worked, job.estimate.time * 9 / 10);
  job.task.needs_agent = true;
  job.task.working_tree = live::working_tree_of(store, job.task.path, job.task.project);
  return job;
}

Plan make_plan(Context& context) {
  store::Store& store = context.store();
  const config::Settings& settings = context.config().global;
  const auto sessions = live::read_board(context.paths());
  const auto snapshot = store.read();
  const live::Surroundings around{settings, sessions, now()};
  Situation situation = live::situation(store, around);
  situation.standings = live::standings(store, around);
  const std::vector<Spending> history = store.spending_of_last_done(most_history);
  Plan plan{.at = around.now,
            .budget = describe_budget(settings),
            .back_at = situation.budget.back_at ? std::optional(situation.budget.back_at->next)
                                                : std::nullopt,
            .switches = situation.switches,
            .history = history.size()};
  std::vector<Job> jobs;
  for (const TaskOutline& each : in_list_order(store.outlines(0))) {
    if (!is_waiting(each.status) && each.status != Status::running) {
      continue;
    }
    if (jobs.size() < most_tasks) {
      jobs.push_back(job_for(store, plan.tasks[each.id] = store.task(each.id), situation, history));
    } else {
      ++plan.left_out;
    }
  }
  plan.forecast = forecast(
      std::move(situation), std::move(jobs),
      [&](WallTime time) { return live::budget_at(settings, time); }, plan.at);
  return plan;
}

}  // namespace

int plan_command(Context& context, Arguments& arguments) {
  arguments.parse();
  bring_usage_up_to_date(context);
  const Plan plan = make_plan(context);
  context.json ? print_plan_json(plan) : print_plan(plan);
  return exit_ok;
}

}  // namespace cmdq::cli
