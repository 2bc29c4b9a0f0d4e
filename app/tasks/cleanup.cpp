#include "app/tasks/cleanup.hpp"

#include "core/landing/tidying.hpp"
#include "core/worktrees/removal.hpp"
#include "core/worktrees/stages.hpp"

namespace cmdq::app {

std::optional<Message> WorktreeCleanup::work_at_risk_in(const Worktree& tree) {
  if (!assessments_.contains(tree.id)) {
    assessments_[tree.id] = worktrees::assess(context_.store(), context_.paths(), tree);
  }
  return assessments_.at(tree.id).work_at_risk;
}

void WorktreeCleanup::doom_if_unused(WorktreeId id) {
  store::Store& store = context_.store();
  auto tree = store.find_worktree(id);
  affected_.insert(id);
  if (tree && store.tasks_in(id).empty()) {
    tree->is_doomed =
        !assessments_[id].is_locked && !landing::has_session_in(store, context_.paths(), *tree);
    store.save(*tree);
  }
}

std::vector<worktrees::Trashed> WorktreeCleanup::carry_out() {
  for (const WorktreeId id : affected_) {
    const auto tree = context_.store().find_worktree(id);
    try {
      if (tree) {
        tidy(*tree);
      }
    } catch (const std::runtime_error& error) {
      context_.notice(message("kept_after_failure", "kept {} as it is, in {}: {}", tree->branch,
                              tree->root, why(error)));
    }
  }
  return trashed_;
}

void WorktreeCleanup::tidy(const Worktree& tree) {
  store::Store& store = context_.store();
  if (!store.tasks_in(tree.id).empty()) {
    worktrees::drop_deleted_work(store, context_.paths(), tree.id);
  } else if (tree.is_doomed) {
    worktrees::remove(store, context_.paths(), tree.id, [&](const worktrees::Trashed& trashed) {
      context_.notice(describe(trashed, tree.branch));
      trashed_.push_back(trashed);
    });
  } else if (assessments_[tree.id].is_locked) {
    context_.notice(message(
        "kept_as_locked",
        "kept {}, since {} is locked. After `git worktree unlock`, `cmdq clean` removes it.",
        tree.branch, tree.root));
  } else {
    context_.notice(message("kept_for_session", "kept {}, since a session is open in {}",
                            tree.branch, tree.root));
  }
}

}  // namespace cmdq::app
