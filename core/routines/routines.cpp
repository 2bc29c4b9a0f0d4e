#include "core/routines/routines.hpp"

#include "core/text/recurrence.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/creation.hpp"

namespace cmdq::routines {

std::optional<TaskId> open_task_of(store::Store& store, const Routine& routine) {
  const auto status = store.status_of(routine.last_task.value_or(TaskId{}));
  return status && !is_finished(*status) ? routine.last_task : std::nullopt;
}

TaskId make_task(store::Store& store, const os::Paths& paths, Routine& routine, WallTime now) {
  Task task{.prompt = routine.prompt,
            .options = routine.options,
            .conversation = {.agent = routine.account.agent,
                             .account = routine.account.account,
                             .path = routine.project},
            .routine = routine.id,
            .priority = routine.priority,
            .created_at = now};
  store.insert(task);
  if (routine.in_worktree) {
    Worktree tree = worktrees::plan_task_worktree(store, paths, routine.project, task.id);
    tree.target = routine.base;
    store.save(tree);
    task.conversation.path = tree.in_worktree(routine.project);
    task.conversation.worktree = tree;
    move_to(task, task.conversation.anew());
    store.save(task);
  }
  store.give_shell_of(routine.id, task.id);
  routine.last_task = task.id;
  store.save(routine);
  return task.id;
}

void move_on(Routine& routine, WallTime now) {
  routine.next_at =
      std::chrono::floor<Millis>(text::Recurrence(routine.every).next_after(now, routine.next_at));
}

void make_due_tasks(store::Store& store, const os::Paths& paths, WallTime now) {
  if (const auto next = store.next_routine_time(); !next || *next > now) {
    return;
  }
  for (Routine& routine : store.routines()) {
    if (routine.is_paused || routine.next_at > now) {
      continue;
    }
    move_on(routine, now);
    open_task_of(store, routine) ? store.save(routine)
                                 : void(make_task(store, paths, routine, now));
  }
}

void count_ending(store::Store& store, const Task& task, WallTime now) {
  auto routine = store.find_routine(task.routine.value_or(RoutineId{}));
  // A question is no failure, but a check that cannot be made to pass is.
  const bool has_failed =
      task.status == Status::failed || (task.status == Status::needs_input && !awaits_reply(task));
  if (!routine || (!has_failed && task.status != Status::done)) {
    return;
  }
  routine->failures = has_failed ? routine->failures + 1 : 0;
  if (routine->failures >= failures_that_pause_a_routine &&
      !std::exchange(routine->is_paused, true)) {
    store.insert(
        Event{.at = now,
              .kind = EventKind::failed,
              .task = task.id,
              .path = routine->project,
              .title = message("routine_paused", "{} is paused, after {} failures in a row",
                               label(routine->id), routine->failures),
              .detail = message("resume_routine", "{} — `cmdq routine resume {}` has it go on.",
                                text::opening_line(routine->prompt, 100), label(routine->id))});
  }
  store.save(*routine);
}

}  // namespace cmdq::routines
