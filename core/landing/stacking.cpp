#include "core/landing/stacking.hpp"

#include "core/git/commits.hpp"
#include "core/worktrees/creation.hpp"
#include "core/worktrees/offering.hpp"

namespace cmdq::landing {
namespace {

// Unset if the branch has it all, or its worktree is gone.
std::optional<Commit> unlanded_tip(store::Store& store, const os::Paths& paths, const Task& task,
                                   const Commit& branch) {
  worktrees::Workspace workspace(store, paths, worktrees::worktree_of(task),
                                 worktrees::Access::change);
  if (workspace.tree().base.empty()) {
    return std::nullopt;
  }
  const worktrees::Work work = worktrees::gather(workspace, task, {}, branch);
  return work.is_in_branch ? std::nullopt : std::optional(work.tip);
}

Commit with_work_of(const git::Git& git, const Commit& so_far, TaskId task, const Commit& tip) {
  if (git.is_ancestor(so_far, tip) || git.is_ancestor(tip, so_far)) {
    return git.is_ancestor(so_far, tip) ? tip : so_far;
  }
  try {
    const git::Tree both =
        git::apply_change(git, git::merge_base(git, so_far, tip).value_or(so_far), tip, so_far);
    return git::make_commit(git, both, {so_far, tip},
                            "Merge the work of task " + label(task) + " of cmdq");
  } catch (const git::Conflict& conflict) {
    throw worktrees::Trouble(
        message("earlier_work_conflicts",
                "the work of {} conflicts with the rest of what it comes after, in {}. Land those "
                "first, with `cmdq merge --all --fix`.",
                label(task), conflict.what()));
  }
}

}  // namespace

void stack(store::Store& store, const os::Paths& paths, const Task& task) {
  const Worktree* tree = task.conversation.task_worktree();
  if (tree == nullptr || tree->state != WorktreeState::planned || task.runs > 0 ||
      !worktrees::has_repository(*tree)) {
    return;
  }
  std::vector<Task> earlier;
  std::optional<std::string> branch = tree->target;
  for (const TaskId id : task.after) {
    const auto other = store.find_task(id);
    if (const Worktree* its = other ? other->conversation.task_worktree() : nullptr;
        its != nullptr && its->repository == tree->repository) {
      earlier.push_back(*other);
      branch = branch ? branch : its->target;
    }
  }
  const git::Git git(tree->repository, std::chrono::hours(1));
  const auto target = branch ? git.tip_of(*branch) : git.commit_named("HEAD");
  if (earlier.empty() || !target) {
    return;
  }
  std::vector<std::pair<TaskId, Commit>> tips;
  for (const Task& other : earlier) {
    if (const auto tip = unlanded_tip(store, paths, other, *target)) {
      tips.emplace_back(other.id, *tip);
    }
  }
  // The target is needed for those that have landed. Otherwise a conflict with it can wait for the
  // landing.
  Commit start = tips.size() < task.after.size() ? *target : tips.front().second;
  std::vector<TaskId> below;
  for (const auto& [id, tip] : tips) {
    start = with_work_of(git, start, id, tip);
    below.push_back(id);
  }
  store.change_task(task.id, [&](Task& stored) { stored.landing.stacked_on = below; });
  worktrees::Workspace workspace(store, paths, tree->id, worktrees::Access::change);
  workspace.update([&](Worktree& row) { row.target = branch; });
  worktrees::check_out(workspace, start);
}

std::vector<Task> unlanded_below(store::Store& store, const Task& task) {
  std::vector<Task> below;
  for (const Task& step : store.tasks_in(worktrees::worktree_of(task))) {
    for (const TaskId id : step.landing.stacked_on) {
      if (auto other = store.find_task(id);
          other && other->landing.fate != WorkFate::merged &&
          other->landing.fate != WorkFate::nothing_to_land &&
          (other->landing.patches.empty() || other->landing.is_taken_back())) {
        below.push_back(std::move(*other));
      }
    }
  }
  return below;
}

}  // namespace cmdq::landing
