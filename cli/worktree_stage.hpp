#pragma once

#include <string>
#include <vector>

namespace cmdq::cli {

// What the broker runs as the set-up, the check or the commit of a task in a worktree. The words
// are the stage, the state directory, the task and, except for a commit, the shell command. Returns
// the run's exit code.
int run_worktree_stage(const std::vector<std::string>& words);

}  // namespace cmdq::cli
