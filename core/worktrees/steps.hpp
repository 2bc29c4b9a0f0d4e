#pragma once

#include "core/worktrees/workspace.hpp"

// Turning what a task has done in its worktree into a step of the branch.
namespace cmdq::worktrees {

enum class Take : std::uint8_t { commits, uncommitted_too };

// What the worktree holds, without the leavings of its set-up and its checks.
git::Tree files_on_disk(const Workspace& workspace);

// The step from the end of the last one up to the commit. It keeps the agent's own commits where it
// can. None of them has a file that the set-up put there, or a link to a commit that exists only in
// the worktree. `message` is for a commit that cmdq has to make. Nothing moves.
WorktreeStep step_up_to(const Workspace& workspace, const Commit& tip, const std::string& message);

// The same for all that has been done since the last step. Throws Trouble as find_work() does.
WorktreeStep pending_step(const Workspace& workspace, Take take, const std::string& message);

// What the branch's reflog says where record_step() has moved it.
constexpr const char* recording_a_step = "cmdq: commit";

// Makes that step the tip of the branch, and records it unless it is empty. No file changes. If it
// is finished, so are its task's earlier steps. The work must have been brought back.
void record_step(Workspace& workspace, const WorktreeStep& step);

// How the names begin of the refs that keep steps whose commits a later step has rewritten.
std::string refs_of_rewritten_steps(const Worktree& tree);

// Throws Trouble if the step, which was made from the work up to `tip`, is not only the task's own:
// it has commits of another branch, or takes back the person's.
void check_is_own_work(const Workspace& workspace, const Commit& tip, const WorktreeStep& step);

// The agent's summary or, if it has given none, the prompt.
std::string subject_of(const Task& task);
std::string commit_message(const Task& task);

}  // namespace cmdq::worktrees
