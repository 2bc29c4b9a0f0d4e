#pragma once

#include "core/store/sqlite.hpp"

namespace cmdq::store {

// The part of a migration that gives a row to each worktree of 0.1.0, which kept none and spelled
// everything out in the path: STATE/cmdq-worktrees/home/me/shop@/shop-task-12. The store is locked
// meanwhile, so what only git knows is read when a worktree is first used.
void adopt_worktrees(Database& database, const os::Path& state_directory);

}  // namespace cmdq::store
