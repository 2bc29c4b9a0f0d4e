#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cmdq {

// A git worktree of cmdq's. Its place spells out the repository's own path, as in
// STATE/cmdq-worktrees/home/me/shop@/shop-task-12, so all of this follows from a path alone.
struct Worktree {
  std::string repository;
  std::string project;  // The directory in the repository that it stands for.
  std::string root;
  std::string directory;  // The project's counterpart, at or below the root.
  std::string branch;

  // Otherwise it is a session's, and cmdq neither commits in it nor removes it.
  bool is_for_tasks() const { return branch.starts_with("cmdq/task-"); }
};

// Where the one of that name is, or would be.
Worktree worktree_named(const std::string& state_directory, const std::string& repository,
                        const std::string& project, const std::string& name);
std::optional<Worktree> worktree_at(const std::string& directory);
// The same, but only one that is for tasks.
std::optional<Worktree> task_worktree_at(const std::string& directory);
// What a directory in a worktree stands for; otherwise itself.
std::string project_of(const std::string& directory);

}  // namespace cmdq
