#pragma once

#include "core/worktrees/offer.hpp"
#include "core/worktrees/workspace.hpp"

namespace cmdq::worktrees {

// What somebody has made in the worktree and the commit lacks. Dependencies, caches and build
// output are not worth naming, and neither is what the set-up or a check has left.
std::vector<LeftOut> left_out_of(const Workspace& workspace, const Commit& commit);

}  // namespace cmdq::worktrees
