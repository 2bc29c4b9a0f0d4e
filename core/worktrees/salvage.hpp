#pragma once

#include "core/worktrees/trash.hpp"
#include "core/worktrees/workspace.hpp"

namespace cmdq::worktrees {

// Fills a folder of the trash with all that would be lost with the worktree and its branch:
// `files`, `commits.bundle` and `submodules`. It makes no folder if there is nothing. Returns
// false if that is only commits whose work has landed in another form, or has been discarded.
bool save_what_exists_nowhere_else(const Workspace& workspace, const os::Path& trash);

// Saves those commits, and what leads to them that only the worktree's branch has.
void bundle(const Workspace& workspace, const Words& tips, const os::Path& file);

Trashed contents_of(const os::Path& trash);

}  // namespace cmdq::worktrees
