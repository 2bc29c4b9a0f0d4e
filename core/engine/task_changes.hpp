#pragma once

#include <optional>

#include "core/git/snapshots.hpp"
#include "core/store/store.hpp"

namespace cmdq::engine {

struct TaskChange {
  os::Path root;
  git::Change change;
  git::Comparison diff;
};

// What its runs have changed, less what anybody did between them. With `since`, only those that
// began after it. Throws std::runtime_error, saying why, if that is not known.
TaskChange change_of(store::Store& store, const os::Paths& paths, const Task& task,
                     WallTime since = {});

// Deletes the snapshots that no run, no session and no open review refers to.
void delete_unused_snapshots(store::Store& store, const os::Paths& paths);

}  // namespace cmdq::engine
