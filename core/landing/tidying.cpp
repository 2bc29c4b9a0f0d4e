#include "core/landing/tidying.hpp"

#include <algorithm>

#include "core/engine/open_sessions.hpp"
#include "core/queue/delivery.hpp"
#include "core/worktrees/assessment.hpp"
#include "core/worktrees/removal.hpp"
#include "core/worktrees/repair.hpp"
#include "core/worktrees/steps.hpp"

namespace cmdq::landing {
namespace {

using worktrees::Access;
using worktrees::Workspace;

// Moves the branch to the target and forgets its steps, if those have all landed or been taken out.
void go_on_from_target(Workspace& workspace) {
  const git::Git& git = workspace.repository();
  const auto branch = workspace.target();
  const auto tip = branch ? git.tip_of(*branch) : std::nullopt;
  const auto has_left = [&](const WorktreeStep& step) {
    return !step.task || step.is_discarded ||
           (step.landed_as && git.commit_named(*step.landed_as) &&
            git.is_ancestor(*step.landed_as, *tip));
  };
  const Commit last = workspace.next_step().start;
  if (!tip || workspace.steps().empty() || !std::ranges::all_of(workspace.steps(), has_left) ||
      !workspace.has_folder() ||
      worktrees::pending_step(workspace, worktrees::Take::uncommitted_too, "Uncommitted work")
              .end != last) {
    return;
  }
  workspace.lock().move_branch(workspace.tree().branch, last, *tip);
  workspace.begin_again_from(*tip);
  worktrees::note_new_dependencies(workspace, last, *tip);
}

bool is_busy(const Task& task, const Tidying& tidying) {
  return task.id != tidying.ending && !is_finished(task.status);
}

}  // namespace

bool has_session_in(store::Store& store, const os::Paths& paths, const Worktree& tree) {
  const auto is_inside = [&](const std::string& path) { return is_within(path, tree.root); };
  return std::ranges::any_of(
             store.terminals(),
             [&](const Terminal& terminal) { return is_inside(terminal.conversation.path); }) ||
         std::ranges::any_of(engine::settle_sessions(engine::read_board(paths), wall_now()),
                             [&](const engine::Session& session) {
                               return session.state != board::SessionState::ended &&
                                      is_inside(session.path);
                             });
}

bool is_in_use(store::Store& store, const os::Paths& paths, const Worktree& tree,
               const Tidying& tidying) {
  const auto is_there = [&](const Run& run) {
    return run.task != tidying.ending && is_within(run.path, tree.root);
  };
  return is_within(tidying.in_use.native(), tree.root) ||
         std::ranges::any_of(store.active_runs(), is_there) || has_session_in(store, paths, tree);
}

bool is_spent(const Worktree& tree, const std::vector<Task>& tasks) {
  const auto has_left = [&](const Task& task) {
    const WorkFate fate = task.landing.fate;
    return fate == WorkFate::merged
               ? task.landing.branch == tree.target.value_or(task.landing.branch)
               : fate == WorkFate::discarded || fate == WorkFate::undone ||
                     (fate == WorkFate::nothing_to_land &&
                      (task.options.delivery == Delivery::merge || task.routine));
  };
  const auto waits = [](const Task& task) {
    return work_state_of(task) == WorkState::ready || work_state_of(task) == WorkState::in_review;
  };
  return std::ranges::any_of(tasks, has_left) && std::ranges::none_of(tasks, waits);
}

bool remove_now(store::Store& store, const os::Paths& paths, WorktreeId id,
                const Tidying& tidying) {
  auto transaction = store.write();
  auto tree = store.find_worktree(id);
  if (!tree || std::ranges::any_of(store.tasks_in(id),
                                   [&](const Task& task) { return is_busy(task, tidying); })) {
    return false;
  }
  tree->is_doomed = true;
  store.save(*tree);
  transaction.commit();
  worktrees::remove(store, paths, id, [&](const worktrees::Trashed& trashed) {
    if (trashed.is_news) {
      tidying.notice(worktrees::describe(trashed, tree->branch));
    }
  });
  return true;
}

void tidy(store::Store& store, const os::Paths& paths, WorktreeId id, const Tidying& tidying) {
  const auto tree = store.find_worktree(id);
  const std::vector<Task> tasks = store.tasks_in(id);
  if (!tree || tree->state == WorktreeState::planned || !is_spent(*tree, tasks) ||
      is_in_use(store, paths, *tree, tidying)) {
    return;
  }
  try {
    const bool is_needed =
        std::ranges::any_of(tasks, [&](const Task& task) { return is_busy(task, tidying); });
    const worktrees::Assessment found =
        is_needed ? worktrees::Assessment() : worktrees::assess(store, paths, *tree);
    if (is_needed || found.work_at_risk || found.is_locked ||
        !remove_now(store, paths, id, tidying)) {
      Workspace workspace(store, paths, id, Access::change);
      if (!is_in_use(store, paths, *tree, tidying)) {
        go_on_from_target(workspace);
      }
    }
  } catch (const std::runtime_error& error) {
    tidying.notice(message("kept_after_failure", "kept {} as it is, in {}: {}", tree->branch,
                           tree->root, why(error)));
  }
}

}  // namespace cmdq::landing
