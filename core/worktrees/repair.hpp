#pragma once

#include "core/worktrees/work.hpp"

// Bringing the target into a worktree, so that its agent can mend the two together by editing
// files.
namespace cmdq::worktrees {

// A file beside the worktree, which exists from a conflict until that merge is concluded.
os::Path note_of_merge(const Worktree& tree);
bool has_merge_under_way(const Worktree& tree);

// With no conflict, this makes the merge a step. Otherwise it leaves git in the middle of the
// merge, and returns the files. The work must have been gathered.
Words merge_target_in(Workspace& workspace, const Work& work, const Commit& target);

git::Tree marked_up_files(const Worktree& tree);
// Those of the conflicts that are not about lines: a file is binary, or one side has deleted it.
Words without_markers(const git::Git& git, const git::Tree& marked_up, Words conflicts);

// Commits the files as they are, unless the agent has concluded or aborted the merge itself. If
// some still have conflict markers, it changes nothing and returns those.
Words conclude_merge(Workspace& workspace);

// Takes the worktree back to before the merge. Returns a commit with the files as they were.
Commit abandon_merge(Workspace& workspace);

// Has the set-up run again if the change is to a file that lists dependencies.
void note_new_dependencies(Workspace& workspace, const Commit& before, const Commit& after);

// What to ask of the agent, and why the task needs a person if it cannot be asked.
Setback setback_for_conflict(const Task& task, const std::string& target, const Words& files);
Setback setback_for_markers(const Task& task, const Words& files);

}  // namespace cmdq::worktrees
