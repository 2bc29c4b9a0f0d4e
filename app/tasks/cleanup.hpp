#pragma once

#include "app/context.hpp"
#include "core/outbox/order.hpp"
#include "core/worktrees/assessment.hpp"
#include "core/worktrees/trash.hpp"

namespace cmdq::app {

// Deals with the worktrees of tasks that are being deleted. Git is asked before the store is
// locked, and files are removed after it is unlocked.
class WorktreeCleanup {
 public:
  explicit WorktreeCleanup(Context& context) : context_(context) {}

  // Looks at it, once. Returns what would be lost with its tasks, as in "unmerged work on…".
  std::optional<Message> work_at_risk_in(const Worktree& tree);
  // Call it inside the transaction that deletes tasks, for a worktree that has been looked at.
  void doom_if_unused(WorktreeId id);
  // Removes the doomed ones, and takes the deleted tasks' work out of the others. One that fails
  // stops no other. Returns what it has moved to the trash.
  std::vector<worktrees::Trashed> carry_out();

 private:
  void tidy(const Worktree& tree);

  Context& context_;
  std::map<WorktreeId, worktrees::Assessment> assessments_;
  std::set<WorktreeId> affected_;
  std::vector<worktrees::Trashed> trashed_;
};

}  // namespace cmdq::app
