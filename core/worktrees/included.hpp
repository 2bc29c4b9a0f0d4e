#pragma once

#include "core/os/files.hpp"

namespace cmdq::worktrees {

// Copies the files that both the repository's .worktreeinclude names and git ignores, as Claude
// Code does. That file is written like a .gitignore. Nothing is overwritten.
void copy_included_files(const os::Path& repository, const os::Path& to);

}  // namespace cmdq::worktrees
