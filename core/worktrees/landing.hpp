#pragma once

#include "core/git/snapshots.hpp"
#include "core/worktrees/left_out.hpp"
#include "core/worktrees/work.hpp"

// Showing and merging a task's work. Both take the same steps: those of every task in the worktree
// that has been Done, and the named task's own.
namespace cmdq::worktrees {

struct MergeOptions {
  bool is_forced = false;  // Also uncommitted work, and a task that is not Done.
  // Instead of the worktree's target. If that is gone, this becomes its target.
  std::optional<std::string> into;
  std::optional<git::Tree> shown;  // The `files` of an offer. No other work is then merged.
};

// What `merge` would land. For a task that is not Done, that is with --force.
struct Offer {
  git::Comparison diff;
  git::Tree files;  // As the work leaves them.
  std::optional<std::string> into;
  bool is_merged = false;  // The diff is then of all the work that has been.
  std::set<TaskId> tasks;
  std::set<TaskId> passed_over;
  std::vector<LeftOut> left_out;
  std::optional<std::string> trouble;  // Why the task's latest work cannot be shown or merged.
};

// It changes nothing.
Offer offer_of(store::Store& store, const os::Paths& paths, const Task& task,
               const MergeOptions& options = {});
// Whether `merge` has anything to land. It is quicker, since it names no files.
bool awaits_merging(store::Store& store, const os::Paths& paths, const Task& task);

struct Merged {
  std::string branch;
  std::string into;
  std::size_t commits = 0;
};

// Throws std::runtime_error unless the task is in a state in which `merge` takes it.
void check_mergeable(const Task& task, const MergeOptions& options);
// Throws std::runtime_error, with the target and the person's files as they were, if it cannot.
Merged merge(store::Store& store, const os::Paths& paths, TaskId id, const MergeOptions& options);

// Undoes the merges of this queue that were cut off. Returns the checkouts that it has restored.
std::vector<os::Path> undo_interrupted_merges(const os::Paths& paths);

}  // namespace cmdq::worktrees
