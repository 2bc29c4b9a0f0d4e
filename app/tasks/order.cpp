#include "app/input.hpp"
#include "app/queue/watcher.hpp"
#include "app/tasks/preparing.hpp"
#include "app/tasks/tasks.hpp"
#include "core/engine/decision_input.hpp"
#include "core/engine/open_sessions.hpp"
#include "core/store/task_edits.hpp"

namespace cmdq::app {
namespace {

TaskView regroup(Context& context, TaskId id, const std::function<void(store::Store&)>& change) {
  Task before;
  Task after;
  context.edit([&](store::Store& store) {
    before = store.task(id);
    change(store);
    after = store.task(id);
  });
  notice_losses(context, before, after);
  return view_of(context, id);
}

void notice_if_priority_prevails(Context& context, const Task& task, Side side,
                                 std::optional<TaskId> anchor) {
  const auto others =
      anchor ? std::vector{context.store().task(*anchor)}
             : context.store().tasks({.statuses = {task.status}, .path = task.conversation.path});
  const auto other = std::ranges::find_if(others, [&](const Task& each) {
    return side == Side::before ? each.priority < task.priority : each.priority > task.priority;
  });
  if (!task.parent && other != others.end()) {
    context.notice(
        message("priority_prevails",
                "priority decides first, and that of {} is {}. `cmdq edit {} -p {}` matches it.",
                label(other->id), phrase(name_of(other->priority)), number(task.id),
                name_of(other->priority)));
  }
}

}  // namespace

TaskView promote_task(Context& context, TaskId id) {
  context.edit([&](store::Store& store) { store::promote_task(store, id); });
  return view_of(context, id);
}

TaskView park_task(Context& context, TaskId id) {
  context.edit([&](store::Store& store) { store::park_task(store, id, now()); });
  std::vector<TaskId> steps;
  std::ranges::transform(context.store().chain_of(id), std::back_inserter(steps), &Task::id);
  wait_for_stopped_runs(context, steps);
  return view_of(context, id);
}

TaskView move_task(Context& context, TaskId id, Side side, std::optional<TaskId> anchor) {
  context.edit([&](store::Store& store) { store::move_task(store, id, side, anchor); });
  TaskView view = view_of(context, id);
  notice_if_priority_prevails(context, view.task, side, anchor);
  return view;
}

TaskView schedule_task(Context& context, TaskId id, const std::string& time) {
  const auto start_at = parse_start(time);
  change_task(context, id, [&](Task& task) {
    if (is_finished(task.status) && task.status != Status::done) {
      requeue(task);  // Or the time would mean nothing.
    }
    schedule(task, start_at);
  });
  return view_of(context, id);
}

TaskView run_task(Context& context, TaskId id) {
  context.require_config();
  const auto sessions = engine::read_board(context.paths());
  int runs_before = 0;
  context.edit([&](store::Store& store) {
    engine::run_now(store, id, {context.settings(), sessions, now()});
    runs_before = store.task(id).runs;
  });
  // The broker may first have to ask the client for its version and login.
  const auto is_starting = [&] {
    const auto snapshot = context.store().read();
    const auto task = context.store().find_task(id);
    return task && task->run_now && is_waiting(task->status) && task->runs == runs_before &&
           explain(context, {*task}, BrokerState::running).front().is_starting;
  };
  for (Watcher watcher(context); is_starting();) {
    watcher.sleep();
  }
  return view_of(context, id);
}

TaskView chain_task(Context& context, TaskId id, TaskId under) {
  return regroup(context, id, [&](store::Store& store) { store::chain_task(store, id, under); });
}

TaskView detach_task(Context& context, TaskId id) {
  return regroup(context, id, [&](store::Store& store) { store::detach_task(store, id); });
}

}  // namespace cmdq::app
