#pragma once

#include <functional>

#include "core/worktrees/trash.hpp"
#include "core/worktrees/workspace.hpp"

namespace cmdq::worktrees {

struct Assessment {
  // What the person would miss if the worktree's tasks went, and how to keep it. It reads on from
  // "#3 has".
  std::optional<std::string> work_at_risk;
  bool is_locked = false;  // With `git worktree lock`, so it stays even when its tasks go.
};

// It changes nothing. Whatever keeps it from finding out counts as work at risk.
Assessment assess(store::Store& store, const os::Paths& paths, const Worktree& tree);

// Removes a worktree that is doomed, with its branch and its row. Whatever would
// be lost goes to the trash first, and is reported before anything is deleted. Another store's
// worktree is only forgotten. It throws std::runtime_error if it cannot, and can be repeated.
void remove(store::Store& store, const os::Paths& paths, WorktreeId id,
            const std::function<void(const Trashed&)>& report);

}  // namespace cmdq::worktrees
