#include "core/store/arrange.hpp"

#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/task_options.hpp"
#include "cli/task_view.hpp"
#include "cli/watcher.hpp"
#include "core/live/sessions.hpp"
#include "core/live/situation.hpp"
#include "core/queue/edits.hpp"

namespace cmdq::cli {
namespace {

std::vector<TaskId> steps_of(Context& context, TaskId id) {
  std::vector<TaskId> ids;
  for (const Task& step : context.store().chain_of(id)) {
    ids.push_back(step.id);
  }
  return ids;
}

void regroup(Context& context, TaskId id, const std::function<void(store::Store&)>& change) {
  Task before;
  Task after;
  context.edit([&](store::Store& store) {
    before = store.task(id);
    change(store);
    after = store.task(id);
  });
  note_what_was_dropped(before, after);
}

// JSON has the one task; a person sees that its chain went with it.
int report_chain(Context& context, TaskId id) {
  for (const TaskId step : context.json ? std::vector{id} : steps_of(context, id)) {
    report(context, step);
  }
  return exit_ok;
}

void note_if_priority_prevails(Context& context, TaskId id, store::Side side,
                               std::optional<TaskId> anchor) {
  const Task task = context.store().task(id);
  const auto others =
      anchor ? std::vector{context.store().task(*anchor)}
             : context.store().tasks({.statuses = {task.status}, .path = task.conversation.path});
  const auto other = std::ranges::find_if(others, [&](const Task& each) {
    return side == store::Side::before ? each.priority < task.priority
                                       : each.priority > task.priority;
  });
  if (!task.parent && other != others.end()) {
    note("priority decides first, and that of " + label(other->id) + " is " +
         std::string(name_of(other->priority)) + ". " + "`cmdq edit " +
         std::to_string(number(task.id)) + " -p " + std::string(name_of(other->priority)) + "`" +
         " matches it.");
  }
}

}  // namespace

int promote_command(Context& context, Arguments& arguments) {
  const TaskId id = arguments.parse_with_task_id();
  context.edit([&](store::Store& store) { promote_task(store, id); });
  return report_chain(context, id);
}

int park_command(Context& context, Arguments& arguments) {
  const TaskId id = arguments.parse_with_task_id();
  context.edit([&](store::Store& store) { park_task(store, id, now()); });
  wait_for_stopped_runs(context, steps_of(context, id));
  return report_chain(context, id);
}

int move_command(Context& context, Arguments& arguments) {
  bool top = false;
  bool bottom = false;
  std::optional<std::string> before;
  std::optional<std::string> after;
  arguments.flag("--top", top, "First among those of its priority");
  arguments.flag("--bottom", bottom, "Last among them");
  arguments.optional("--before", "ID", before, "Just before this task");
  arguments.optional("--after", "ID", after, "Just after this task");
  const TaskId id = arguments.parse_with_task_id();
  if (std::ranges::count(std::array{top, bottom, before.has_value(), after.has_value()}, true) !=
      1) {
    throw BadInput(
        message("one_place", "give one of --top, --bottom, --before ID and --after ID."));
  }
  const auto side = top || before ? store::Side::before : store::Side::after;
  const auto& word = before ? before : after;
  const auto anchor = word ? std::optional(parse_task_id(*word)) : std::nullopt;

  context.edit([&](store::Store& store) { move_task(store, id, side, anchor); });
  note_if_priority_prevails(context, id, side, anchor);
  report(context, id);
  return exit_ok;
}

int schedule_command(Context& context, Arguments& arguments) {
  std::string time;
  arguments.required_option("--at", "TIME", time, std::string(start_time_help));
  const TaskId id = arguments.parse_with_task_id();
  const auto start_at = parse_start(time);
  context.edit([&](store::Store& store) {
    Task task = store.task(id);
    if (is_finished(task.status) && task.status != Status::done) {
      requeue(task);  // Or the time would mean nothing.
    }
    schedule(task, start_at);
    store.save(task);
  });
  report(context, id);
  return exit_ok;
}

int run_command(Context& context, Arguments& arguments) {
  const TaskId id = arguments.parse_with_task_id();
  context.require_config();
  const auto sessions = live::read_board(context.paths());
  int runs_before = 0;
  context.edit([&](store::Store& store) {
    live::run_now(store, id, {context.config().global, sessions, now()});
    runs_before = store.task(id).runs;
  });
  // The broker may first have to ask the client for its version and login.
  const auto is_starting = [&] {
    const auto snapshot = context.store().read();
    const auto task = context.store().find_task(id);
    if (!task || !task->run_now || !is_waiting(task->status) || task->runs != runs_before) {
      return false;
    }
    return explain(context, {*task}, BrokerState::running).front().is_starting;
  };
  for (Watcher watcher(context); is_starting();) {
    watcher.sleep();
  }
  return report_chain(context, id);
}

int chain_command(Context& context, Arguments& arguments) {
  std::string under;
  arguments.required_option("--under", "ID", under, "The parent, or the sibling to follow");
  const TaskId id = arguments.parse_with_task_id();
  const TaskId other = parse_task_id(under);
  regroup(context, id, [&](store::Store& store) { chain_task(store, id, other); });
  return report_chain(context, id);
}

int detach_command(Context& context, Arguments& arguments) {
  const TaskId id = arguments.parse_with_task_id();
  regroup(context, id, [&](store::Store& store) { detach_task(store, id); });
  report(context, id);
  return exit_ok;
}

}  // namespace cmdq::cli
