#pragma once

#include "core/worktrees/workspace.hpp"

// Where an agent has left git in its worktree.
namespace cmdq::worktrees {

// The commit on which the worktree's work ends. That is the tip of its branch, or the HEAD of an
// agent that has gone on from there on another branch or on none. Throws Trouble if git is in the
// middle of something, or if it is not certain where the work is.
Commit find_work(const Workspace& workspace);

// Puts the worktree back on its branch, at that commit. No other branch moves.
void bring_work_back(const Workspace& workspace);

// Whether the files on disk are those of `commit`, with whatever has not been committed.
bool is_checked_out(const Workspace& workspace, const Commit& commit);

// Names a branch or another ref whose commits have got into the history of `tip` since the step
// began. The target's and its upstream's do not count, nor do any that were made in the worktree.
std::optional<std::string> source_of_foreign_commits(const Workspace& workspace, const Commit& tip);

}  // namespace cmdq::worktrees
