#pragma once

#include <functional>

#include "core/worktrees/trash.hpp"
#include "core/worktrees/workspace.hpp"

namespace cmdq::worktrees {

// Removes a worktree that is doomed, with its branch and its row. Whatever would
// be lost goes to the trash first, and is reported before anything is deleted. Another store's
// worktree is only forgotten. It throws std::runtime_error if it cannot, and can be repeated.
void remove(store::Store& store, const os::Paths& paths, WorktreeId id,
            const std::function<void(const Trashed&)>& report);

}  // namespace cmdq::worktrees
