#pragma once

#include "core/git/snapshots.hpp"

namespace cmdq::git {

// The snapshots that a run's keeper takes, in a file beside the run's log: one tree on each line.

// Adds one, unless the directory is outside git.
void record_tree(const os::Paths& paths, const os::Path& directory, const os::Path& file);

// Unset if the run has none. `after` is empty if the keeper did not live to take it.
std::optional<Change> read_trees(const os::Path& file);

}  // namespace cmdq::git
