#pragma once

#include "core/git/git.hpp"
#include "core/os/paths.hpp"
#include "core/queue/worktree.hpp"

namespace cmdq::git {

// Throws std::invalid_argument unless the project is in a repository that has a commit.
os::Path require_repository(const os::Path& project);

// The first of "task-12", "task-12-2" and so on that is free in the project's repository. It is
// made when the task first runs.
Worktree plan_task_worktree(const os::Paths& paths, const os::Path& project, std::int64_t task);
// On a new branch from HEAD, with the first free name of the form "session-1".
Worktree add_session_worktree(const os::Paths& paths, const os::Path& project);

}  // namespace cmdq::git
