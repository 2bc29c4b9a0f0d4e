#include "core/landing/stacking.hpp"

#include "core/engine/task_changes.hpp"
#include "core/git/commits.hpp"
#include "core/language/refusal.hpp"
#include "core/queue/delivery.hpp"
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

// A worktree begins from a commit, and so would lack that work.
void require_committed(store::Store& store, const os::Paths& paths, const Task& earlier) {
  git::Diff files;
  try {
    files = engine::change_of(store, paths, earlier).diff.files;
  } catch (const std::runtime_error&) {
    return;  // It has changed nothing that is known.
  }
  const git::Git git(
      git::working_tree_of(earlier.conversation.path).value_or(earlier.conversation.path));
  for (const std::string& line : git.list({"--no-optional-locks", "status", "--porcelain", "-z",
                                           "--no-renames", "--untracked-files=all"},
                                          '\0')) {
    if (line.size() > 3 && std::ranges::count(files, line.substr(3), &git::FileDiff::path) > 0) {
      throw worktrees::Trouble(
          message("earlier_work_uncommitted",
                  "it comes after {}, whose change to {} is not committed. Commit that, and retry.",
                  label(earlier.id), line.substr(3)));
    }
  }
}

}  // namespace

std::vector<Task> earlier_in_repository(store::Store& store, const Task& task) {
  const auto repository = git::enclosing_repository(task.conversation.project());
  std::vector<Task> found;
  std::set<TaskId> seen(task.after.begin(), task.after.end());
  std::vector<TaskId> open = repository ? task.after : std::vector<TaskId>();
  for (std::size_t next = 0; next < open.size(); ++next) {
    const auto other = store.find_task(open[next]);
    if (!other) {
      continue;
    }
    const bool has_nothing = other->conversation.task_worktree() != nullptr &&
                             other->status == Status::done && !work_state_of(*other);
    if (!has_nothing && git::enclosing_repository(other->conversation.project()) == repository) {
      found.push_back(*other);
    } else {
      std::ranges::copy_if(other->after, std::back_inserter(open),
                           [&](TaskId id) { return seen.insert(id).second; });
    }
  }
  return found;
}

void stack(store::Store& store, const os::Paths& paths, const Task& task) {
  const Worktree* tree = task.conversation.task_worktree();
  if (tree == nullptr || tree->state != WorktreeState::planned || task.runs > 0 ||
      !worktrees::has_repository(*tree)) {
    return;
  }
  std::vector<Task> earlier;
  std::optional<std::string> branch = tree->target;
  const std::vector<Task> nearest = earlier_in_repository(store, task);
  for (const Task& other : nearest) {
    if (const Worktree* its = other.conversation.task_worktree()) {
      earlier.push_back(other);
      branch = branch ? branch : its->target;
    } else if (other.footprint != Footprint::none) {
      require_committed(store, paths, other);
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
  Commit start =
      tips.size() < std::max(nearest.size(), task.after.size()) ? *target : tips.front().second;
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

void require_landed_below(store::Store& store, const Task& task) {
  const std::vector<Task> below = unlanded_below(store, task);
  if (const auto gone = std::ranges::find_if(below, &Landing::is_taken_back, &Task::landing);
      gone != below.end()) {
    throw Refusal(
        message("built_on_taken_back",
                "it is built on the work of {}, which has been taken back. `cmdq restore {}` "
                "brings that again, and `cmdq merge {} --force` lands this without it.",
                label(gone->id), number(gone->id), number(task.id)));
  }
  if (!below.empty()) {
    throw Refusal(message("land_earlier_first",
                          "it is built on the work of {}, which must land first. `cmdq merge "
                          "--all` keeps that order.",
                          label(below.front().id)));
  }
}

void release_stacked(store::Store& store) {
  for (const Task& task : store.tasks({.statuses = {Status::needs_input}})) {
    if (only_has_to_land(task) && task.reason.mentions("land_earlier_first") &&
        unlanded_below(store, task).empty()) {
      store.change_task(task.id, [](Task& stored) {
        only_has_to_land(stored) ? send_on(stored, errand_of(stored)) : void();
      });
    }
  }
}

}  // namespace cmdq::landing
