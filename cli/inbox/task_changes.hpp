#pragma once

#include <optional>

#include "cli/context.hpp"
#include "core/git/snapshots.hpp"

namespace cmdq::cli {

struct TaskChange {
  os::Path root;
  git::Change change;
};

// What its runs have changed, less what anybody did between them. With `since`, only those that
// began after it. Throws std::runtime_error, saying why, if that is not known.
TaskChange change_of(Context& context, const Task& task, WallTime since = {});

}  // namespace cmdq::cli
