#include "cli/commands/commands.hpp"
#include "cli/inbox/card_view.hpp"
#include "cli/json_parts.hpp"
#include "cli/terminal.hpp"
#include "core/git/task_worktree.hpp"
#include "core/live/policy.hpp"
#include "core/live/task_changes.hpp"
#include "core/queue/edits.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

// What a task that was accepted, taken over or forced has left is uncommitted. It cannot be told
// from what a later step has begun.
void commit_leftovers(Context& context, Task task, const Worktree& tree) {
  const bool is_alone =
      std::ranges::none_of(context.store().tasks_in(tree), [&](const Task& other) {
        return other.id != task.id && other.runs > 0 && other.status != Status::done;
      });
  if (is_alone) {
    task.check.has_passed = false;
    git::commit_work(tree, live::commit_message(task));
  }
}

// Only a task that its own runs have made Done has no reason, and they have committed its work.
bool is_committed(const Task& task) {
  return task.status == Status::done && task.reason.empty() && !task.handed_off;
}

void note_the_rest_of(Context& context, const Worktree& tree, const Task& merged) {
  for (const Task& other : context.store().tasks_in(tree)) {
    if (other.id != merged.id && other.footprint != Footprint::none &&
        assurance_of(other) != Assurance::checked) {
      note("the branch also has whatever " + label(other.id) +
           " has committed, which is unchecked.");
    }
  }
  if (const auto files = git::uncommitted_files(tree); !files.empty()) {
    note("left out " + text::count_of(files.size(), "uncommitted file") + " in " + tree.root +
         ", such as " + text::one_line(files.front()) + '.');
  }
}

void check_mergeable(Context& context, const Task& task, const Worktree& tree, bool is_forced) {
  if (task.status == Status::running || task.owns_path) {
    refuse(task, "it can be merged once it has ended.");
  }
  if (task.runs == 0) {
    refuse(task, "its agent has not run, so there is nothing to merge.");
  }
  if (task.status != Status::done && !is_forced) {
    refuse(task, "its work may be unfinished. " + command_for("diff", task) + " shows it, and " +
                     command_for("merge", task, " --force") + " takes it as it is.");
  }
  for (const Run& run : context.store().live_runs()) {
    if ((run.path + '/').starts_with(tree.repository + '/') && !worktree_at(run.path)) {
      throw std::runtime_error(
          label(run.task) +
          " is running in that checkout, so nothing was changed. Merge when it has ended.");
    }
  }
}

}  // namespace

int diff_command(Context& context, Arguments& arguments) {
  bool only_sizes = false;
  arguments.flag("--stat", only_sizes, "Only the files and their counts of lines");
  const Task task = context.store().task(arguments.parse_with_task_id());
  const auto [root, change] = live::change_of(context.store(), context.paths(), task);
  const git::Snapshots snapshots(context.paths(), root, live::time_for_changes);
  const git::Diff diff = snapshots.diff(change);
  if (context.json) {
    json::Json files = json::Json::array();
    std::ranges::transform(diff, std::back_inserter(files), file_json);
    json::print_document({{"id", number(task.id)}, {"files", files}});
  } else if (diff.empty()) {
    note(label(task.id) + " changed no files.");
  } else if (only_sizes) {
    std::vector<std::vector<Styled>> rows;
    for (const git::FileDiff& file : diff) {
      rows.push_back({{'+' + std::to_string(file.added), Style::green},
                      {'-' + std::to_string(file.removed), Style::red},
                      {text::one_line(file.path)}});
    }
    print_table(rows);
    print(describe_size(diff));
  } else {
    print_data(snapshots.patch(change) + '\n');
  }
  return exit_ok;
}

int merge_command(Context& context, Arguments& arguments) {
  bool is_forced = false;
  arguments.flag("--force", is_forced,
                 "Also uncommitted work, and that of a task that is not Done");
  const Task task = context.store().task(arguments.parse_with_task_id());
  refuse_inside_a_run();
  const auto tree = task_worktree_at(task.conversation.path);
  if (!tree) {
    throw std::runtime_error(label(task.id) + " has no worktree, so its changes are in " +
                             short_path(task.conversation.path) + " already.");
  }
  check_mergeable(context, task, *tree, is_forced);
  if (is_forced || !is_committed(task)) {
    commit_leftovers(context, task, *tree);
  }
  const git::Merged merged =
      git::merge(*tree, "Merge " + tree->branch + ": " + text::opening_line(task.prompt, 50));
  if (context.json) {
    json::print_document({{"id", number(task.id)},
                          {"branch", tree->branch},
                          {"into", merged.into},
                          {"commits", merged.commits}});
  } else {
    print(merged.commits == 0
              ? merged.into + " has all of " + tree->branch + " already."
              : "Merged " + text::count_of(merged.commits, "commit") + " from " + tree->branch +
                    " into " + merged.into + ". `cmdq clean` removes the worktree.");
  }
  note_the_rest_of(context, *tree, task);
  return exit_ok;
}

}  // namespace cmdq::cli
