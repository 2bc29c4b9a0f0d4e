#include "core/git/worktrees.hpp"

#include <stdexcept>

#include "core/text/text.hpp"

namespace cmdq::git {
namespace {

std::optional<Worktree> if_free(const os::Paths& paths, const os::Path& project,
                                const std::string& name) {
  const os::Path repository = enclosing_repository(project).value_or(project);
  const Worktree tree =
      worktree_named(os::one_spelling(paths.state_dir), repository, project, name);
  const bool is_taken =
      std::filesystem::exists(tree.root) ||
      Git(repository).attempt({"rev-parse", "--verify", "refs/heads/" + tree.branch}).code == 0;
  return is_taken ? std::nullopt : std::optional(tree);
}

}  // namespace

os::Path require_repository(const os::Path& project) {
  const auto root = repository_of(project);
  if (!root) {
    throw std::invalid_argument(project.string() +
                                " is not in a git repository, so it can have no worktree.");
  }
  if (Git(*root).attempt({"rev-parse", "--verify", "HEAD"}).code != 0) {
    throw std::invalid_argument(root->string() +
                                " has no commit yet for a worktree to begin from.");
  }
  if (Git(*root).attempt({"rev-parse", "--verify", "refs/heads/cmdq"}).code == 0) {
    throw std::invalid_argument(
        root->string() +
        " has a branch named cmdq, beside which git allows no branch cmdq/…. Rename it.");
  }
  return *root;
}

Worktree plan_task_worktree(const os::Paths& paths, const os::Path& project, std::int64_t task) {
  for (int number = 1;; ++number) {
    if (auto tree = if_free(
            paths, project,
            "task-" + std::to_string(task) + (number > 1 ? '-' + std::to_string(number) : ""))) {
      return std::move(*tree);
    }
  }
}

Worktree add_session_worktree(const os::Paths& paths, const os::Path& project) {
  const Git git(require_repository(project));
  for (int number = 1;; ++number) {
    if (auto tree = if_free(paths, project, "session-" + std::to_string(number))) {
      git.run({"worktree", "add", "--quiet", "-b", tree->branch, tree->root, "HEAD"});
      std::filesystem::create_directories(tree->directory);
      return std::move(*tree);
    }
  }
}

}  // namespace cmdq::git
