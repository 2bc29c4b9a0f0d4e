#pragma once

#include "core/worktrees/workspace.hpp"

namespace cmdq::worktrees {

// Finds the base and the steps of a worktree that is `unread`: 0.1.0 has made it, or this store did
// after the backup from which it has been restored. Which branch was checked out when it began is
// not known, so it has no target. A Workspace calls this when it is opened.
void read_from_git(Workspace& workspace);

}  // namespace cmdq::worktrees
