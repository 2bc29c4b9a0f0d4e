#pragma once

#include <optional>
#include <string>

#include "cli/context.hpp"
#include "core/store/operations.hpp"

namespace cmdq::cli {

// Aims a stored task that has no chain at a worktree of its own, or back at its project. Call it
// inside a write transaction.
void put_in_worktree(Context& context, Task& task);
void take_out_of_worktree(Context& context, Task& task);

// What would go with the task's worktree, and how to keep it, as in "unmerged work on…". Unset if
// nothing would.
std::optional<std::string> work_at_risk(const Task& task);
// Of those that no task or terminal is left in. One with unmerged work stays unless `is_forced`.
void remove_unused_worktrees(Context& context, const store::Leftovers& leftovers, bool is_forced);

}  // namespace cmdq::cli
