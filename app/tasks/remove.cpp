#include "app/input.hpp"
#include "app/landing/landing.hpp"
#include "app/queue/watcher.hpp"
#include "app/sessions/attaching.hpp"
#include "app/tasks/cleanup.hpp"
#include "app/tasks/preparing.hpp"
#include "app/tasks/tasks.hpp"
#include "core/engine/task_changes.hpp"
#include "core/store/operations.hpp"

namespace cmdq::app {
namespace {

// A worktree goes with the last of its tasks.
bool takes_its_worktree_along(store::Store& store, const Task& task, const Worktree& tree) {
  return std::ranges::all_of(store.tasks_in(tree.id), [&](const Task& each) {
    return each.id == task.id || each.parent == task.id;
  });
}

// Deletes what the tasks have left outside the store.
Removal clear_up(Context& context, const store::Leftovers& leftovers, WorktreeCleanup& cleanup) {
  for (const RunId run : leftovers.runs) {
    context.paths().run(number(run)).remove_logs();
  }
  remove_images(context.paths(), leftovers.images);
  delete_unused_copies(context);
  if (leftovers.attachments > 0) {
    context.notice(message("attachments_deleted",
                           "deleted {} that no task or bookmark refers to any more.",
                           counted(leftovers.attachments, "attachment")));
  }
  // A run that had to be stopped takes one more snapshot as it ends, so the rest comes after that.
  wait_for_stopped_runs(context, leftovers.tasks);
  Removal removal{.tasks = leftovers.tasks, .trashed = cleanup.carry_out()};
  try {
    if (!leftovers.tasks.empty() && std::filesystem::exists(context.paths().snapshots())) {
      engine::delete_unused_snapshots(context.store(), context.paths());
    }
  } catch (const std::runtime_error& error) {
    context.notice(message("snapshots_kept", "the snapshots could not be deleted: {}", why(error)));
  }
  return removal;
}

}  // namespace

Removal remove_task(Context& context, TaskId id, bool is_forced) {
  context.caller.require_outside_run();
  notice_landings(context);
  const Task task = context.store().task(id);
  const Worktree* tree = task.conversation.task_worktree();
  const bool is_last = tree != nullptr && takes_its_worktree_along(context.store(), task, *tree);
  WorktreeCleanup cleanup(context);
  if (const auto work = is_last ? cleanup.work_at_risk_in(*tree) : std::nullopt;
      work && !is_forced) {
    throw Refusal(message("work_at_risk", "{} has {}, or `cmdq rm {} --force` deletes it.",
                          label(id), *work, number(task.id)));
  }
  store::Leftovers leftovers;
  context.edit([&](store::Store& store) {
    if (tree != nullptr && !is_last && takes_its_worktree_along(store, task, *tree)) {
      throw Refusal(
          message("siblings_deleted",
                  "the other tasks in its worktree have been deleted meanwhile. Try again."));
    }
    leftovers = store::remove_task(store, id);
    std::ranges::for_each(leftovers.worktrees,
                          [&](WorktreeId each) { cleanup.doom_if_unused(each); });
  });
  Removal removal = clear_up(context, leftovers, cleanup);
  removal.named = id;
  if (tree != nullptr && !is_last && task.started_at) {
    context.notice(message("deleted_work_unmerged",
                           "what {} has done on {} will not be merged, unless it has been already.",
                           label(id), tree->branch));
  }
  return removal;
}

Removal remove_finished_tasks(Context& context, const std::optional<std::string>& directory,
                              bool is_forced) {
  context.caller.require_outside_run();
  notice_landings(context);
  const auto path =
      directory ? std::optional(parse_past_project(context.caller, *directory)) : std::nullopt;
  WorktreeCleanup cleanup(context);
  // By task, when it had finished as its worktree was looked at.
  std::map<TaskId, std::optional<WallTime>> cleared;
  std::vector<WorktreeId> examined;
  const std::vector<TaskId> finished = context.store().finished_task_ids(path);
  for (const Worktree& tree : context.store().task_worktrees()) {
    std::vector<Task> tasks = context.store().tasks_in(tree.id);
    const bool is_unused = tasks.empty() && (!path || is_within(*path, tree.repository));
    std::erase_if(tasks,
                  [&](const Task& task) { return !std::ranges::binary_search(finished, task.id); });
    if (tasks.empty() && !is_unused) {
      continue;
    }
    if (const auto work = cleanup.work_at_risk_in(tree); work && !is_forced) {
      context.notice(message("kept_for_its_work", "kept {}, which has {}, or --force deletes it.",
                             is_unused ? tree.branch : label(tasks.front().id), *work));
      continue;
    }
    examined.push_back(tree.id);
    for (const Task& task : tasks) {
      cleared[task.id] = task.finished_at;
    }
  }
  store::Leftovers leftovers;
  context.edit([&](store::Store& store) {
    leftovers = store::remove_finished_tasks(store, path, [&](const Task& task) {
      return task.conversation.task_worktree() != nullptr && cleared[task.id] != task.finished_at;
    });
    std::ranges::for_each(examined, [&](WorktreeId each) { cleanup.doom_if_unused(each); });
  });
  return clear_up(context, leftovers, cleanup);
}

}  // namespace cmdq::app
