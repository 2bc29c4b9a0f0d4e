#include <algorithm>

#include "cli/attaching.hpp"
#include "cli/commands/commands.hpp"
#include "cli/images.hpp"
#include "cli/json_output.hpp"
#include "cli/watcher.hpp"
#include "cli/worktrees.hpp"
#include "core/live/task_changes.hpp"
#include "core/queue/edits.hpp"
#include "core/store/operations.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

void clear_up(Context& context, const store::Leftovers& leftovers) {
  for (const RunId run : leftovers.runs) {
    context.paths().run(number(run)).remove_logs();
  }
  remove_images(context.paths(), leftovers.images);
  delete_unused_copies(context);
  if (leftovers.attachments > 0) {
    note("deleted " + text::count_of(leftovers.attachments, "attachment") +
         " that no task or bookmark refers to any more.");
  }
}

// A worktree goes with the last of its tasks.
bool takes_its_worktree_along(store::Store& store, const Task& task, const Worktree& tree) {
  return std::ranges::all_of(store.tasks_in(tree.id), [&](const Task& each) {
    return each.id == task.id || each.parent == task.id;
  });
}

bool is_in_project(const Worktree& tree, const std::optional<std::string>& project) {
  return !project || is_within(*project, tree.repository);
}

// A run that had to be stopped takes one more snapshot as it ends, so this comes after that.
void delete_snapshots(Context& context, const store::Leftovers& leftovers) {
  try {
    if (!leftovers.tasks.empty() && std::filesystem::exists(context.paths().snapshots())) {
      live::delete_unused_snapshots(context.store(), context.paths());
    }
  } catch (const std::runtime_error& error) {
    note(std::string("the snapshots could not be deleted: ") + error.what());
  }
}

constexpr const char* force_help = "Also move unmerged work in a worktree to the trash";

}  // namespace

int rm_command(Context& context, Arguments& arguments) {
  bool is_forced = false;
  arguments.flag("--force", is_forced, force_help);
  const TaskId id = arguments.parse_with_task_id();
  refuse_inside_a_run();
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
    leftovers = remove_task(store, id);
    std::ranges::for_each(leftovers.worktrees,
                          [&](WorktreeId each) { cleanup.doom_if_unused(each); });
  });
  clear_up(context, leftovers);
  wait_for_stopped_runs(context, leftovers.tasks);
  cleanup.carry_out();
  delete_snapshots(context, leftovers);
  if (tree != nullptr && !is_last && task.started_at) {
    note("what " + label(id) + " has done on " + tree->branch +
         " will not be merged, unless it has been already.");
  }
  if (context.json) {
    json::print_removed(id, {leftovers.tasks.begin() + 1, leftovers.tasks.end()},
                        cleanup.trashed());
  } else {
    std::vector<std::string> labels(leftovers.tasks.size());
    std::ranges::transform(leftovers.tasks, labels.begin(),
                           [](TaskId each) { return label(each); });
    print("Deleted " + text::join(labels, ", ") + ".");
  }
  return exit_ok;
}

int clean_command(Context& context, Arguments& arguments) {
  std::optional<std::string> directory;
  arguments.optional("-C,--repo", "DIR", directory, "Only this project's");
  bool is_forced = false;
  arguments.flag("--force", is_forced, force_help);
  arguments.parse();
  const auto path = directory ? std::optional(parse_past_directory(*directory)) : std::nullopt;

  refuse_inside_a_run();
  WorktreeCleanup cleanup(context);
  // By task, when it had finished as its worktree was looked at.
  std::map<TaskId, std::optional<WallTime>> cleared;
  std::vector<WorktreeId> examined;
  const std::vector<TaskId> finished = context.store().finished_task_ids(path);
  for (const Worktree& tree : context.store().task_worktrees()) {
    std::vector<Task> tasks = context.store().tasks_in(tree.id);
    const bool is_unused = tasks.empty() && is_in_project(tree, path);
    std::erase_if(tasks,
                  [&](const Task& task) { return !std::ranges::binary_search(finished, task.id); });
    if (tasks.empty() && !is_unused) {
      continue;
    }
    if (const auto work = cleanup.work_at_risk_in(tree); work && !is_forced) {
      note("kept " + (is_unused ? tree.branch : label(tasks.front().id)) + ", which has " +
           work->english() + ", or --force deletes it.");
      continue;
    }
    examined.push_back(tree.id);
    for (const Task& task : tasks) {
      cleared[task.id] = task.finished_at;
    }
  }

  store::Leftovers leftovers;
  context.edit([&](store::Store& store) {
    leftovers = remove_finished_tasks(store, path, [&](const Task& task) {
      return task.conversation.task_worktree() != nullptr && cleared[task.id] != task.finished_at;
    });
    std::ranges::for_each(examined, [&](WorktreeId each) { cleanup.doom_if_unused(each); });
  });
  clear_up(context, leftovers);
  cleanup.carry_out();
  delete_snapshots(context, leftovers);
  if (context.json) {
    json::print_cleaned(leftovers.tasks, cleanup.trashed());
  } else {
    print("Deleted " + text::count_of(leftovers.tasks.size(), "finished task") + ".");
  }
  return exit_ok;
}

}  // namespace cmdq::cli
