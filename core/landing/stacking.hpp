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

}  // namespace cmdq::landing
