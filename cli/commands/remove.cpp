#include <algorithm>

#include "cli/attaching.hpp"
#include "cli/commands/commands.hpp"
#include "cli/images.hpp"
#include "cli/json_output.hpp"
#include "cli/watcher.hpp"
#include "cli/worktrees.hpp"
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
void refuse_to_lose_work(Context& context, TaskId id) {
  const Task task = context.store().task(id);
  const auto tree = task_worktree_at(task.conversation.path);
  const auto goes_too = [id](const Task& each) { return each.id == id || each.parent == id; };
  if (!tree || !std::ranges::all_of(context.store().tasks_in(*tree), goes_too)) {
    return;
  }
  if (const auto work = work_at_risk(task)) {
    throw std::runtime_error(label(id) + " has " + *work + ", or " +
                             command_for("rm", task, " --force") + " deletes it.");
  }
}

constexpr const char* force_help = "Also delete unmerged work in a worktree";

}  // namespace

int rm_command(Context& context, Arguments& arguments) {
  bool is_forced = false;
  arguments.flag("--force", is_forced, force_help);
  const TaskId id = arguments.parse_with_task_id();
  if (!is_forced) {
    refuse_to_lose_work(context, id);
  }
  store::Leftovers leftovers;
  context.edit([&](store::Store& store) { leftovers = remove_task(store, id); });
  clear_up(context, leftovers);
  wait_for_stopped_runs(context, leftovers.tasks);
  remove_unused_worktrees(context, leftovers, is_forced);
  if (context.json) {
    json::print_removed(id, {leftovers.tasks.begin() + 1, leftovers.tasks.end()});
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

  store::Leftovers leftovers;
  // Git is asked before the store is locked.
  std::map<std::string, bool> is_unmerged;
  for (const Task& task :
       is_forced ? std::vector<Task>() : context.store().finished_tasks_in_worktrees(path)) {
    const auto [entry, is_first] = is_unmerged.emplace(task.conversation.path, false);
    if (const auto work = is_first ? work_at_risk(task) : std::nullopt) {
      entry->second = true;
      note("kept " + label(task.id) + ", which has " + *work + ", or --force deletes it.");
    }
  }
  context.edit([&](store::Store& store) {
    leftovers = remove_finished_tasks(
        store, path, [&](const Task& task) { return is_unmerged[task.conversation.path]; });
  });
  clear_up(context, leftovers);
  remove_unused_worktrees(context, leftovers, is_forced);
  if (context.json) {
    json::print_cleaned(leftovers.tasks);
  } else {
    print("Deleted " + text::count_of(leftovers.tasks.size(), "finished task") + ".");
  }
  return exit_ok;
}

}  // namespace cmdq::cli
