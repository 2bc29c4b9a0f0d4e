#include "app/tasks/view.hpp"

#include "app/queue/broker_link.hpp"
#include "app/sessions/attaching.hpp"
#include "core/engine/decision_input.hpp"
#include "core/engine/open_sessions.hpp"
#include "core/git/git.hpp"
#include "core/queue/delivery.hpp"
#include "core/text/times.hpp"

namespace cmdq::app {
namespace {

// It runs no program, and so is quick enough for a list.
bool has_diff(const Task& task) {
  return task.status == Status::done && task.footprint == Footprint::some &&
         (task.conversation.task_worktree() != nullptr ||
          git::working_tree_of(task.conversation.path));
}

void explain_wait(TaskView& view, const Decision& decision, bool broker_runs) {
  const auto found = decision.waits.find(view.task.id);
  if (found == decision.waits.end()) {
    view.reason = broker_runs ? message("starting", "starting")
                              : message("no_broker", "the broker is not running; run `cmdq start`");
    view.advances_alone = true;
    view.is_starting = true;
    return;
  }
  const Wait& wait = found->second;
  const bool backing_off = wait.until && wait.until == view.task.retry_at;
  view.reason = backing_off ? view.task.reason : wait.reason;
  view.not_before = wait.until;
  view.next_step.advice = wait.advice;
  view.advances_alone = !wait.needs_person;
  view.is_over_budget = wait.advice.code() == "run_despite_budget";
}

void explain_children(TaskView& view, store::Store& store) {
  const Task& task = view.task;
  if (const auto child = task.status == Status::done && !task.parent ? store.troubled_child(task.id)
                                                                     : std::nullopt) {
    view.reason = child->status == Status::failed
                      ? message("child_failed", "Child failed ({})", label(child->id))
                      : message("child_cancelled", "Child cancelled ({})", label(child->id));
  }
}

void explain_terminal(TaskView& view, const std::vector<Terminal>& terminals) {
  const auto found = std::ranges::find(terminals, view.task.id, &Terminal::task);
  if (found == terminals.end() || view.task.status == Status::running) {
    return;
  }
  const std::string id = label(found->id);
  if (found->phase == Phase::waiting_limit) {
    view.reason = message("terminal_closed_for_limit", "its terminal is closed for a usage limit");
    view.not_before = found->resets_at;
    view.next_step.advice =
        message("cancel_resume", "`cmdq term cancel-resume {}` keeps it from reopening.", id);
  } else {
    view.reason = message("terminal_running", "Terminal running");
    view.next_step.advice = message("open_terminal", "`cmdq term open {}` goes there.", id);
  }
}

void explain_run(TaskView& view, const std::vector<Run>& runs) {
  const auto run = std::ranges::find(runs, view.task.id, &Run::task);
  view.advances_alone = true;
  if (run == runs.end()) {
    return;
  }
  const std::array<Message, names_of(Stage{}).size()> stages{
      message("preparing", "preparing its worktree"),
      Message(),
      message("checking", "checking"),
      message("auditing", "trying its tests"),
      message("committing", "committing"),
      message("being_reviewed", "with its reviewer"),
      message("is_landing", "landing")};
  view.reason = run->stop_reason ? message("stopping", "stopping")
                                 : stages.at(static_cast<std::size_t>(run->stage));
  if (view.reason.empty() && view.task.findings.was_told_of_objections) {
    view.reason = message("undoing_weakening", "putting its check right");
  } else if (view.reason.empty() && view.task.landing.is_repairing) {
    view.reason = message("repairing", "repairing its landing, round {}", view.task.check.rounds);
  } else if (view.reason.empty() && view.task.check.rounds > 0) {
    view.reason =
        message("fixing_check", "fixing what its check found, round {}", view.task.check.rounds);
  }
}

}  // namespace

Message TaskView::explanation() const {
  Message state = reason.code() == "scheduled" ? Message() : reason;
  if (task.status == Status::todo) {
    const std::string age = text::span(std::chrono::floor<Seconds>(time_in_todo(task, now())));
    state = is_stale(task, now()) ? message("old_and_stale", "{} old, stale", age)
                                  : message("todo_age", "{} old", age);
  }
  Message start;
  if (not_before) {
    const Message time = text::describe_time(*not_before, now());
    start = not_before == task.start_at ? message("scheduled_for", "scheduled for {}", time)
                                        : message("next_try", "next try {}", time);
  }
  return joined({state, describe_result(task), start}, "; ");
}

Message TaskView::headline() const {
  return joined({title_of(task), explanation()}, ": ");
}

std::vector<TaskView> explain(Context& context, std::vector<Task> tasks, BrokerState broker) {
  std::vector<TaskView> views(tasks.size());
  for (std::size_t index = 0; index < tasks.size(); ++index) {
    views[index].task = std::move(tasks[index]);
  }
  explain_in_place(context, views, broker);
  return views;
}

void explain_in_place(Context& context, std::vector<TaskView>& views, BrokerState broker) {
  std::vector<const Task*> waiting;
  std::set<std::string> their_paths;
  for (const TaskView& view : views) {
    if (const Task& task = view.task; is_waiting(task.status)) {
      waiting.push_back(&task);
      their_paths.insert(task.conversation.path);
    }
  }
  const auto sessions =
      waiting.empty() ? std::vector<board::Session>() : engine::read_board(context.paths());
  const WallTime present = now();
  const engine::Surroundings around{context.settings(), sessions, present};
  // A change holds the write lock, so it reads other paths only if they could take a task's turn.
  const bool is_hurried = broker == BrokerState::running || waiting.empty();
  DecisionInput input = engine::decision_input(
      context.store(), around, waiting, is_hurried ? std::optional(their_paths) : std::nullopt);
  Decision decision = decide(input, {.wall = present});
  if (is_hurried && !waiting.empty() && !decision.start.empty()) {
    input = engine::decision_input(context.store(), around, waiting);
    decision = decide(input, {.wall = present});
  }
  const bool broker_runs = broker == BrokerState::running || broker_pid(context.paths());

  const std::vector<Terminal> terminals = context.store().terminals();

  for (TaskView& view : views) {
    if (is_waiting(view.task.status)) {
      explain_wait(view, decision, broker_runs);
    } else if (view.task.status == Status::running) {
      explain_run(view, input.runs);
    } else {
      view.reason = view.task.reason;
      view.next_step = next_step_for(view.task, has_diff(view.task));
      explain_children(view, context.store());
    }
    for (const OpenStep& link : view.task.after.empty()
                                    ? std::vector<OpenStep>()
                                    : context.store().open_links(view.task.id)) {
      view.waits_for.push_back(link.id);
    }
    explain_terminal(view, terminals);
    if (view.task.start_at > present && !is_finished(view.task.status)) {
      view.not_before = std::max(view.not_before, view.task.start_at);
    }
  }
}

TaskView view_of(Context& context, TaskId id) {
  TaskView view = [&] {
    const auto snapshot = context.store().read();
    return explain(context, {context.store().task(id)}).front();
  }();
  if (const auto next = expansion_for(context, view.task); !next.named.empty()) {
    view.task.left_out = next.left_out;
  }
  return view;
}

std::vector<TaskView> views_of(Context& context, const std::vector<TaskId>& ids) {
  const auto snapshot = context.store().read();
  std::vector<Task> tasks;
  for (const TaskId id : ids) {
    if (auto task = context.store().find_task(id)) {
      tasks.push_back(std::move(*task));
    }
  }
  return explain(context, std::move(tasks));
}

std::vector<TaskView> views_of_chain(Context& context, TaskId id) {
  std::vector<TaskView> views;
  for (const Task& step : context.store().chain_of(id)) {
    views.push_back(view_of(context, step.id));
  }
  return views;
}

}  // namespace cmdq::app
