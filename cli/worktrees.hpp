#pragma once

#include <string>

#include "cli/context.hpp"
#include "core/store/operations.hpp"

namespace cmdq::cli {

// Aims a stored task that has no chain at a worktree of its own, or back at its project. Call it
// inside a write transaction.
void put_in_worktree(Context& context, Task& task);
void take_out_of_worktree(Context& context, Task& task);

// Unless it is false, the task's worktree must outlast it.
bool would_lose_work(const Task& task);
// Of those that no task or terminal is left in. One with unmerged work stays unless `is_forced`.
void remove_unused_worktrees(Context& context, const store::Leftovers& leftovers, bool is_forced);

}  // namespace cmdq::cli
