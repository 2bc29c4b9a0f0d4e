#pragma once

#include "core/git/git.hpp"

// The working trees of a repository, and what git is in the middle of in them.
namespace cmdq::git {

struct Checkout {
  os::Path root;
  Commit head;
  std::optional<std::string> branch;  // Unset if HEAD is detached.
  std::optional<std::string> lock;  // The reason given to `git worktree lock`, which may be empty.
};

// The main one and the linked ones, also those whose folders are gone.
std::vector<Checkout> checkouts_of(const Git& repository);

struct Operation {
  std::string name;  // "a merge".
  // A rebase detaches HEAD, and moves or restores this branch when it ends.
  std::optional<std::string> branch;
  std::string mark;  // Tells it from another of its kind.
};

// What has been begun in git's working tree, and neither concluded nor aborted.
std::optional<Operation> unfinished_operation(const Git& git);
// The same without running git, which misses a conflict that is part of no operation.
std::optional<Operation> operation_under_way_in(const os::Path& root);

// Git leaves a lock file behind if it is killed. This deletes one, unless a live git lets go of it
// within a moment.
void clear_stale_lock(const os::Path& lock_file);
// The same where a person may be at work. A git that waits for their editor has written a whole
// index into its lock file, so one that holds more than a commit's id stays.
void clear_unused_lock(const os::Path& lock_file);

}  // namespace cmdq::git
