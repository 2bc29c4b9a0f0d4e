#pragma once

#include "core/worktrees/left_out.hpp"
#include "core/worktrees/work.hpp"

// Showing and merging a task's work. Both take the same steps: those of every task in the worktree
// that has been Done, and the named task's own.
namespace cmdq::worktrees {

// It changes nothing.
Offer offer_of(store::Store& store, const os::Paths& paths, const Task& task,
               const MergeOptions& options = {});
// Whether `merge` has anything to land. It is quicker, since it names no files.
bool awaits_merging(store::Store& store, const os::Paths& paths, const Task& task);

// Throws std::runtime_error unless the task is in a state in which `merge` takes it.
void check_mergeable(const Task& task, const MergeOptions& options);
// Throws std::runtime_error, with the target and the person's files as they were, if it cannot.
Merged merge(store::Store& store, const os::Paths& paths, TaskId id, const MergeOptions& options);

// Undoes the merges of this queue that were cut off. Returns the checkouts that it has restored.
std::vector<os::Path> undo_interrupted_merges(const os::Paths& paths);

}  // namespace cmdq::worktrees
