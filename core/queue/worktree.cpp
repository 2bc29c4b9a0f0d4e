#include "core/queue/worktree.hpp"

#include <algorithm>

namespace cmdq {
namespace {

constexpr std::string_view folder = "/cmdq-worktrees";
// Ends the repository's path.
constexpr std::string_view divider = "@/";

std::string name_stem(const std::string& repository) {
  return repository.substr(repository.rfind('/') + 1) + '-';
}

}  // namespace

Worktree worktree_named(const std::string& state_directory, const std::string& repository,
                        const std::string& project, const std::string& name) {
  const std::string root = state_directory + std::string(folder) + repository +
                           std::string(divider) + name_stem(repository) + name;
  return {.repository = repository,
          .project = project,
          .root = root,
          .directory = root + project.substr(repository.size()),
          .branch = "cmdq/" + name};
}

std::optional<Worktree> worktree_at(const std::string& directory) {
  const std::size_t start = directory.find(folder);
  const std::size_t end = start == std::string::npos ? start : directory.rfind(divider);
  if (end == std::string::npos || end <= start + folder.size()) {
    return std::nullopt;
  }
  const std::string repository =
      directory.substr(start + folder.size(), end - start - folder.size());
  const std::string rest = directory.substr(end + divider.size());
  const std::string stem = name_stem(repository);
  if (!repository.starts_with('/') || !rest.starts_with(stem)) {
    return std::nullopt;
  }
  const std::size_t below = std::min(rest.find('/'), rest.size());
  return worktree_named(directory.substr(0, start), repository, repository + rest.substr(below),
                        rest.substr(stem.size(), below - stem.size()));
}

std::optional<Worktree> task_worktree_at(const std::string& directory) {
  auto tree = worktree_at(directory);
  return tree && tree->is_for_tasks() ? tree : std::nullopt;
}

std::string project_of(const std::string& directory) {
  const auto tree = worktree_at(directory);
  return tree ? tree->project : directory;
}

}  // namespace cmdq
