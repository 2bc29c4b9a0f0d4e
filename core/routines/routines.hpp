#pragma once

#include "core/store/store.hpp"

// Making the tasks of routines. Call each of these inside a write transaction.
namespace cmdq::routines {

// Its task that is not finished, behind which no other piles up.
std::optional<TaskId> open_task_of(store::Store& store, const Routine& routine);

// Queues a task for it, and saves it.
TaskId make_task(store::Store& store, const os::Paths& paths, Routine& routine, WallTime now);

// Moves it on to its first time after now.
void move_on(Routine& routine, WallTime now);

// One task for each routine that is due, however many of its times have been missed.
void make_due_tasks(store::Store& store, const os::Paths& paths, WallTime now);

// After a run. Failures in a row pause the task's routine, and tell the person.
void count_ending(store::Store& store, const Task& task, WallTime now);

}  // namespace cmdq::routines
