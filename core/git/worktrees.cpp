#include "core/git/worktrees.hpp"

#include <stdexcept>

#include "core/text/text.hpp"

namespace cmdq::git {
namespace {

// Ends the repository's path within a worktree's.
constexpr std::string_view divider = "@/";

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
  return *root;
}

Worktree worktree_named(const os::Paths& paths, const os::Path& project, const std::string& name) {
  const os::Path repository = enclosing_repository(project).value_or(project);
  const os::Path root = os::one_spelling(paths.worktrees()).string() + repository.string() +
                        std::string(divider) + repository.filename().string() + '-' + name;
  return {.root = root,
          .directory = root.string() + project.string().substr(repository.native().size()),
          .branch = "cmdq/" + name};
}

Worktree add_session_worktree(const os::Paths& paths, const os::Path& project) {
  const Git git(require_repository(project));
  for (int number = 1;; ++number) {
    Worktree tree = worktree_named(paths, project, "session-" + std::to_string(number));
    if (!std::filesystem::exists(tree.root) &&
        git.attempt({"rev-parse", "--verify", "refs/heads/" + tree.branch}).code != 0) {
      git.run({"worktree", "add", "--quiet", "-b", tree.branch, tree.root, "HEAD"});
      std::filesystem::create_directories(tree.directory);
      return tree;
    }
  }
}

os::Path project_behind(const os::Paths& paths, const os::Path& directory) {
  const std::string& path = directory.native();
  const std::size_t end = path.rfind(divider);
  if (end == std::string::npos) {
    return directory;
  }
  const std::string base = os::one_spelling(paths.worktrees());
  if (!path.starts_with(base + '/') || end < base.size()) {
    return directory;
  }
  return path.substr(base.size(), end - base.size()) +
         path.substr(std::min(path.find('/', end + divider.size()), path.size()));
}

}  // namespace cmdq::git
