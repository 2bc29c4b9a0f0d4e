#pragma once

#include "core/worktrees/workspace.hpp"

// Work that an agent has left somewhere other than on its branch or in its files.
namespace cmdq::worktrees {

struct PutAside {
  std::string name;  // "the branch fix", "the stash 1f0c…" or "the commit 9ab2…".
  Commit commit;
};

// What was made in the worktree and `tip` lacks: stashes, commits on other branches, and commits
// that were left behind on a detached HEAD. What the agent has deleted or amended does not count.
std::vector<PutAside> work_put_aside(const Workspace& workspace, const Commit& tip);

// Throws Trouble if the task's agent has made a worktree of its own, and has left work there.
void check_for_work_elsewhere(const Workspace& workspace, const Task& task, const Commit& tip);

}  // namespace cmdq::worktrees
