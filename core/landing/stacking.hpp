#pragma once

#include "core/landing/gate.hpp"

// Beginning a task's worktree from the work of those that it comes after, and landing in that
// order.
namespace cmdq::landing {

// Gives a worktree that has yet to be made their target and, unless their work has landed, their
// commits.
void stack(store::Store& store, const os::Paths& paths, const Task& task);

// Those whose work its own is built on, and which has not landed.
std::vector<Task> unlanded_below(store::Store& store, const Task& task);

// The nearest of those that it comes after, directly or not, that have changed its repository or
// may yet. Those elsewhere, and those with a worktree that have changed nothing, only pass work on.
std::vector<Task> earlier_in_repository(store::Store& store, const Task& task);

// Throws a Refusal while what its work is built on has not landed.
void require_landed_below(store::Store& store, const Task& task);
// Sends on each task that has stopped only for that reason. Call it when work has landed.
void release_stacked(store::Store& store);

}  // namespace cmdq::landing
