#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "cli/context.hpp"
#include "core/worktrees/assessment.hpp"
#include "core/worktrees/trash.hpp"

namespace cmdq::cli {

// Aims a stored task that has no chain at a worktree of its own, or back at its project. Call these
// inside a write transaction; they run no git.
void put_in_worktree(Context& context, Task& task);
void take_out_of_worktree(Context& context, Task& task);

// Deals with the worktrees of tasks that are being deleted. Git is asked before the store is
// locked, and files are removed after it is unlocked.
class WorktreeCleanup {
 public:
  explicit WorktreeCleanup(Context& context) : context_(context) {}

  // Looks at it, once. Returns what would be lost with its tasks, as in "unmerged work on…".
  std::optional<Message> work_at_risk_in(const Worktree& tree);
  // Inside the transaction that deletes tasks, for a worktree that has been looked at.
  void doom_if_unused(WorktreeId id);
  // Removes the doomed ones. Out of the others it takes the deleted tasks' work. It says what it
  // keeps and what it moves to the trash, and one that fails stops no other.
  void carry_out();

  const std::vector<worktrees::Trashed>& trashed() const { return trashed_; }

 private:
  void tidy(const Worktree& tree);

  Context& context_;
  std::map<WorktreeId, worktrees::Assessment> assessments_;
  std::set<WorktreeId> affected_;
  std::vector<worktrees::Trashed> trashed_;
};

}  // namespace cmdq::cli
