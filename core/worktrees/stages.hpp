#pragma once

#include <functional>

#include "core/worktrees/workspace.hpp"

// What happens in a task's worktree before and after its agent. Each is the work of one run, and
// can be repeated after a kill. They throw Trouble for what only a person can put right.
namespace cmdq::worktrees {

// Runs a command of the person's in the task's directory, and returns its exit code.
using RunCommand = std::function<int()>;

// Closes the last worker's step, takes the work of deleted tasks out of the files, and makes the
// task the worker.
void hand_over(Workspace& workspace, TaskId to);

// Whether the task needs prepare() before any other run. This runs no program.
bool needs_preparing(const Task& task, const os::Paths& paths);

// Makes the worktree if it is missing, runs the set-up unless that has succeeded before, and hands
// the worktree to the task. After a repair it concludes the merge, or notes a setback on the task.
// Returns the set-up's exit code.
int prepare(store::Store& store, const os::Paths& paths, const Task& task,
            const RunCommand& set_up);

// Sees to it that the check runs on the task's work, and returns the check's exit code.
int check(store::Store& store, const os::Paths& paths, const Task& task, const RunCommand& command);

// Commits the work as a finished step, and notes on the task what that leaves out.
void commit(store::Store& store, const os::Paths& paths, const Task& task);

// Takes the work of deleted tasks out of the files now, unless a task is running there. Otherwise
// prepare() does so before the next one runs.
void drop_deleted_work(store::Store& store, const os::Paths& paths, WorktreeId id);

}  // namespace cmdq::worktrees
