#pragma once

#include "core/worktrees/workspace.hpp"

namespace cmdq::worktrees {

// Throws std::invalid_argument unless the project is in a repository that can have a worktree.
// It runs git, so call it before the store is locked.
os::Path require_repository(const os::Path& project);

// Gives a task's worktree its row and its place. It runs no program: the worktree is made when the
// task first runs. Call it inside a write transaction.
Worktree plan_task_worktree(store::Store& store, const os::Paths& paths, const os::Path& project,
                            TaskId task);

// Gives a planned worktree its branch, base and target, and checks out its files unless they are
// there. It begins from `start`, or else from its target.
void check_out(Workspace& workspace, const std::optional<Commit>& start = {});

// Makes one now, from HEAD, with the first free name of the form "session-1".
Worktree add_session_worktree(store::Store& store, const os::Paths& paths, const os::Path& project);

}  // namespace cmdq::worktrees
