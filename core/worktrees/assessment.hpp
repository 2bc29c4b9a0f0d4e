#pragma once

#include "core/worktrees/workspace.hpp"

// Whether a worktree may go with its tasks.
namespace cmdq::worktrees {

struct Assessment {
  // What the person would miss if the worktree's tasks went, and how to keep it. It reads on from
  // "#3 has".
  std::optional<Message> work_at_risk;
  bool is_locked = false;  // With `git worktree lock`, so it stays even when its tasks go.
};

// It changes nothing. Whatever keeps it from finding out counts as work at risk.
Assessment assess(store::Store& store, const os::Paths& paths, const Worktree& tree);

}  // namespace cmdq::worktrees
