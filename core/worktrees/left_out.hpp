#pragma once

#include "core/worktrees/offer.hpp"
#include "core/worktrees/workspace.hpp"

namespace cmdq::worktrees {

// What somebody has made in the worktree and the commit lacks. Dependencies, caches and build
// output are not worth naming, and neither is what the set-up or a check has left.
std::vector<LeftOut> left_out_of(const Workspace& workspace, const Commit& commit);
// The names of those on disk that the project will lack once the commit has landed. A .env is not
// among them if the project has its own.
Words missing_where_it_lands(const Workspace& workspace, const Commit& commit);

}  // namespace cmdq::worktrees
