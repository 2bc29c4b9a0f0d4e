#pragma once

#include "core/landing/gate.hpp"

// Saying no to a task's work, and changing one's mind about that.
namespace cmdq::landing {

// It is shown what will go, before anything changes, and throws unless the person agrees. `tasks`
// are those whose work that is.
using Confirm = std::function<void(const git::Diff& going, const std::set<TaskId>& tasks)>;

// discard.cpp. Drops work that has not landed. Unless it is forced, it refuses if the person has
// changed the worktree since the task ended.
git::Diff discard(const Job& job, TaskId id, bool is_forced, const Confirm& confirm);
// Puts discarded, undone or merged work back on the task's branch, ready to land.
void restore(store::Store& store, const os::Paths& paths, TaskId id);

// undo.cpp. Takes landed work back with a commit that must pass the project's check.
git::Diff revert(const Job& job, TaskId id, bool skips_check, const Confirm& confirm);
// For a task that had no worktree. These take its edits out of the checkout's files and put them
// back. Neither changes the index or makes a commit.
git::Diff undo_edits(const Job& job, TaskId id, const Confirm& confirm);
void redo_edits(const Job& job, TaskId id);

// Whether the branch has the work that the task has landed, which a reset may have taken off it.
bool is_on(const git::Git& git, const Task& task, const std::string& branch);

// Those patches as one diff. Throws a Refusal if git no longer has them.
git::Comparison compare_patches(const git::Git& git, const std::vector<Patch>& patches);
void require_patches(const git::Git& git, const std::vector<Patch>& patches);
// A task that is not finished is cancelled with that.
void give_up(Task& task, WorkFate fate);

}  // namespace cmdq::landing
