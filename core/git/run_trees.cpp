#include "core/git/run_trees.hpp"

#include <fcntl.h>

#include "core/git/repository_lock.hpp"
#include "core/text/text.hpp"

namespace cmdq::git {

void record_tree(const os::Paths& paths, const os::Path& directory, const os::Path& file) {
  if (const auto root = repository_of(directory)) {
    settle_moves_in(*root);  // No run may find a checkout that a merge has half changed.
    Snapshots snapshots(paths, *root, std::chrono::seconds(20));
    const Tree tree = snapshots.take();
    os::write_all(os::open_file(file, O_WRONLY | O_CREAT | O_APPEND).get(), tree + '\n', file);
  }
}

std::optional<Change> read_trees(const os::Path& file) {
  const Words trees = text::split(os::read_file(file, 1024).value_or(""), '\n');
  if (trees.empty()) {
    return std::nullopt;
  }
  return Change{trees.front(), trees.size() > 1 ? trees.back() : ""};
}

}  // namespace cmdq::git
