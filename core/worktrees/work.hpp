#pragma once

#include <functional>
#include <set>

#include "core/worktrees/workspace.hpp"

// What a worktree has to offer a branch. `diff`, `merge`, `rm` and `clean` all ask here, so they
// cannot disagree.
namespace cmdq::worktrees {

struct Work {
  // The change from `from` to `tip` is the work that the branch lacks or, if it lacks none, all of
  // the work. `from` may be a tree.
  std::string from;
  Commit tip;
  bool is_in_branch = false;
  // Merging `tip` brings no other commit along.
  bool has_only_own_commits = false;
  Commit base;  // The newest commit of the person's that `tip` builds on.

  std::set<std::size_t> steps;   // Those that the branch lacks, by their place in the list.
  std::set<TaskId> tasks;        // Whose work the change is.
  std::set<TaskId> passed_over;  // Whose work is left out.
};

using IsWanted = std::function<bool(const WorktreeStep&)>;

// Puts the wanted steps together, and takes away what `branch` has already, however that got there.
// Throws Trouble if a wanted step builds on one that is not.
Work work_of(const Workspace& workspace, const std::vector<WorktreeStep>& steps,
             const IsWanted& is_wanted, const std::optional<Commit>& branch);

// The changes of those steps, which are some of the ones that make `whole`. It is all of that where
// they cannot be told from the rest.
std::vector<Patch> patches_of(const git::Git& git, const std::vector<WorktreeStep>& steps,
                              const std::set<std::size_t>& share, const Patch& whole,
                              std::size_t steps_in_whole);

// False if it has only reset the branch to a commit that was there already.
bool has_commits_of_its_own(const git::Git& git, const WorktreeStep& step);

bool is_empty(const git::Git& git, const Work& work);

}  // namespace cmdq::worktrees
