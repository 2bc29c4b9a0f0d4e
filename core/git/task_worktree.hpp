#pragma once

#include <string>
#include <vector>

#include "core/os/files.hpp"
#include "core/queue/worktree.hpp"

namespace cmdq::git {

// The life of a task's worktree. Every failure throws std::runtime_error.

// It exists, and its set-up has succeeded. This runs no program.
bool is_prepared(const Worktree& tree);
// On its branch, which begins from HEAD if it is new. It does nothing if the worktree is there.
void check_out(const Worktree& tree);
// What the set-up has left there is not the task's work, unless that changes it.
void mark_prepared(const Worktree& tree);

// Does nothing if there is nothing to commit.
void commit_work(const Worktree& tree, const std::string& message);

// Changed since the last commit or `git add`, and not by the set-up.
std::vector<std::string> uncommitted_files(const Worktree& tree);
// What git ignores there, and the set-up has not made.
std::vector<std::string> ignored_output(const Worktree& tree);

// Whether it has changes that are uncommitted, or on no branch but cmdq's.
bool has_unmerged_work(const Worktree& tree);

struct Merged {
  std::string into;
  std::size_t commits = 0;
};

// Into the branch that the repository has checked out. On a conflict or uncommitted changes there
// it throws, and nothing has changed.
Merged merge(const Worktree& tree, const std::string& message);

// With its branch, whatever they hold.
void remove_worktree(const Worktree& tree);

}  // namespace cmdq::git
