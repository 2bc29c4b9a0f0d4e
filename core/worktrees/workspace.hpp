#pragma once

#include <functional>
#include <stdexcept>

#include "core/git/checkouts.hpp"
#include "core/git/repository_lock.hpp"
#include "core/language/refusal.hpp"
#include "core/os/temporary_directory.hpp"
#include "core/store/store.hpp"

namespace cmdq::worktrees {

using git::Commit;
using git::Words;

// The worktree is in a state that only a person can judge. The text gives the cause, and reads on
// from "its work could not be committed:".
struct Trouble : Refusal {
  using Refusal::Refusal;
};

enum class Access : std::uint8_t {
  look,    // Nothing changes. The commits that are made meanwhile vanish afterwards.
  change,  // It holds the repository's lock, so a process has only one of these at a time.
};

// A task's worktree as both the store and git know it. Never open one inside a store transaction.
class Workspace {
 public:
  // Throws Trouble if the repository is gone, or if another store's worktree is to be changed.
  Workspace(store::Store& store, const os::Paths& paths, WorktreeId id, Access access);

  store::Store& store() const { return store_; }
  const os::Paths& paths() const { return paths_; }
  const Worktree& tree() const { return tree_; }
  const std::vector<WorktreeStep>& steps() const { return steps_; }

  const git::Git& repository() const { return repository_; }
  const git::RepositoryLock& lock() const;
  // False if it has yet to be made, or has been deleted by hand.
  bool has_folder() const;
  // Git in that folder. Throws Trouble if that is no longer a worktree of the repository.
  const git::Git& checkout() const;
  // Unset if git knows of no worktree there.
  std::optional<git::Checkout> record() const;
  // With `git worktree lock`.
  bool is_locked() const;

  // A step that changes nothing, from where the last one ended.
  WorktreeStep next_step() const;
  // The worktree's target or, if it has none, the branch that the repository has checked out.
  std::optional<std::string> target() const;
  // Of the target and of the branch that it pulls from, as far as they exist.
  Words target_tips() const;

  // If it may change things, each of these is one durable change to the store.
  void update(const std::function<void(Worktree&)>& change);
  void save(std::vector<WorktreeStep> steps);
  // Forgets its steps, for a branch that has been moved to that commit.
  void begin_again_from(const Commit& base);
  // For a step that is to be saved later, together with others.
  void append(WorktreeStep step) { steps_.push_back(std::move(step)); }

 private:
  store::Store& store_;
  const os::Paths& paths_;
  Access access_;
  Worktree tree_;
  git::Git repository_;
  std::optional<git::RepositoryLock> lock_;
  std::optional<os::TemporaryDirectory> passing_objects_;
  std::vector<WorktreeStep> steps_;
  mutable std::optional<git::Git> checkout_;
};

// Throws std::runtime_error if the task has none.
WorktreeId worktree_of(const Task& task);
bool is_own(const Worktree& tree, const os::Paths& paths);
bool has_repository(const Worktree& tree);

}  // namespace cmdq::worktrees
