#pragma once

#include "core/git/git.hpp"
#include "core/os/paths.hpp"

namespace cmdq::git {

struct Worktree {
  os::Path root;
  os::Path directory;  // The project's own, which may be below the root.
  std::string branch;
};

// Throws std::invalid_argument unless the project is in a repository that has a commit.
os::Path require_repository(const os::Path& project);

// Where one of that name is, or would be. The place spells out the repository's own path, so the
// project can be told from it alone.
Worktree worktree_named(const os::Paths& paths, const os::Path& project, const std::string& name);

// On a new branch from HEAD, with the first free name of the form "session-1".
Worktree add_session_worktree(const os::Paths& paths, const os::Path& project);

// The project's directory that a directory in one of those stands for; otherwise itself.
os::Path project_behind(const os::Paths& paths, const os::Path& directory);

}  // namespace cmdq::git
