#pragma once

#include "core/worktrees/left_out.hpp"
#include "core/worktrees/work.hpp"

// Which work goes with a task. Showing it and landing it take the same steps: those of every task
// in the worktree that has been Done, and the named task's own.
namespace cmdq::worktrees {

// Otherwise a person has accepted it or taken it over, and its work has not been committed.
bool is_done_by_its_runs(const Task& task);

struct Preview {
  Work work;
  std::vector<WorktreeStep> steps;  // With one for what has happened since the last.
  std::optional<std::string> into;
  std::optional<Commit> latest;  // Unset if the files on disk are not the named task's to judge.
  Message trouble;
};

// These two change nothing.
Preview preview(const Workspace& workspace, const Task& task, const MergeOptions& options);
Offer offer_of(store::Store& store, const os::Paths& paths, const Task& task,
               const MergeOptions& options = {});

// Records what has happened since the last step, and returns the work that `branch` lacks.
Work gather(Workspace& workspace, const Task& task, const MergeOptions& options,
            const Commit& branch);

// Throws a Refusal unless the task is in a state in which `merge` takes it.
void check_mergeable(const Task& task, const MergeOptions& options);
// Throws a Refusal unless there is such a branch, and the task's work can go there.
Commit require_tip(const Workspace& workspace, const Task& task,
                   const std::optional<std::string>& branch);

}  // namespace cmdq::worktrees
