#include "core/worktrees/assessment.hpp"

#include <algorithm>

#include "core/queue/edits.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/left_out.hpp"
#include "core/worktrees/position.hpp"
#include "core/worktrees/steps.hpp"
#include "core/worktrees/work.hpp"

namespace cmdq::worktrees {
namespace {

namespace fs = std::filesystem;

bool is_on_a_branch_of_the_persons(const git::Git& git, const Commit& commit) {
  return git.commit_named(commit) && git.run({"rev-list", "--max-count=1", commit, "--not",
                                              "--exclude=cmdq/*", "--branches", "--"})
                                         .empty();
}

bool is_merged(const Workspace& workspace, const std::vector<WorktreeStep>& steps,
               const IsWanted& is_wanted) {
  const git::Git& git = workspace.repository();
  const auto is_safe = [&](const WorktreeStep& step) {
    return !step.task || !is_wanted(step) ||
           (has_commits_of_its_own(git, step) && is_on_a_branch_of_the_persons(git, step.end)) ||
           (step.landed_as && is_on_a_branch_of_the_persons(git, *step.landed_as));
  };
  const auto has_it_all = [&](const std::optional<std::string>& branch) {
    const auto tip = branch && !branch->starts_with("cmdq/") ? git.tip_of(*branch) : std::nullopt;
    const Work work = work_of(workspace, steps, is_wanted, tip);
    return work.is_in_branch;
  };
  if (std::ranges::all_of(steps, is_safe) || has_it_all(workspace.tree().target)) {
    return true;
  }
  const auto current = git.current_branch();
  return current != workspace.tree().target && has_it_all(current);
}

// How the last task with unmerged work can be merged.
Message advice_for(const Workspace& workspace, const Task* task, bool has_uncommitted_work) {
  if (task == nullptr || task->runs == 0) {
    return message("it_is_in", "It is in {}", workspace.tree().root);
  }
  const bool needs_force = task->status != Status::done || has_uncommitted_work;
  return message("merge_brings_it_in", "`cmdq merge {}{}` brings it in", number(task->id),
                 needs_force ? " --force" : "");
}

// Beside other changes, a file that cannot be merged is a by-product, for which the trash is
// enough.
std::optional<Message> unmergeable_work(const Workspace& workspace, const Commit& latest,
                                        bool has_changed_files) {
  for (const LeftOut& each : left_out_of(workspace, latest)) {
    const Message place = message("move_to_keep", " in {}/{}. Move that to keep it",
                                  workspace.tree().root, text::one_line(each.name));
    if (each.cause == Cause::repository) {
      return message("work_in_own_repository", "unmerged work, in a repository of its own,{}",
                     place);
    }
    if (!has_changed_files && each.cause != Cause::put_aside) {
      return message("only_unmergeable_output", "only output that cannot be merged,{}", place);
    }
  }
  return std::nullopt;
}

std::optional<Message> work_at_risk(const Workspace& workspace, const std::vector<Task>& tasks) {
  // A worktree that has outlived its tasks has nobody to say whose work is wanted.
  const IsWanted is_wanted = [&](const WorktreeStep& step) {
    return !step.is_discarded &&
           (tasks.empty() || std::ranges::count(tasks, step.task, &Task::id) > 0);
  };
  std::vector<WorktreeStep> steps = workspace.steps();
  WorktreeStep latest = pending_step(workspace, Take::uncommitted_too, "Uncommitted work");
  latest.task = latest.task.value_or(tasks.empty() ? TaskId{} : tasks.back().id);
  if (latest.end != workspace.next_step().start) {
    steps.push_back(latest);
  }
  if (is_merged(workspace, steps, is_wanted)) {
    return unmergeable_work(
        workspace, latest.end,
        std::ranges::any_of(steps, is_wanted) || std::ranges::any_of(tasks, [](const Task& task) {
          return !task.landing.patches.empty();
        }));
  }
  const WorktreeStep& last = *std::ranges::find_if(steps.rbegin(), steps.rend(), is_wanted);
  const auto task = std::ranges::find(tasks, last.task, &Task::id);
  return message(
      "unmerged_work", "unmerged work on {}. {}", workspace.tree().branch,
      advice_for(workspace, task == tasks.end() ? nullptr : &*task,
                 latest.end != pending_step(workspace, Take::commits, "Rewritten work").end));
}

}  // namespace

Assessment assess(store::Store& store, const os::Paths& paths, const Worktree& tree) {
  Assessment found;
  if (!is_own(tree, paths) || tree.state == WorktreeState::planned ||
      (!has_repository(tree) && !fs::exists(tree.root))) {
    return found;
  }
  try {
    const Workspace workspace(store, paths, tree.id, Access::look);
    found.is_locked = workspace.is_locked();
    if (!tree.is_doomed && workspace.tree().state != WorktreeState::planned) {
      found.work_at_risk = work_at_risk(workspace, store.tasks_in(tree.id));
    }
  } catch (const std::runtime_error& error) {
    const Message cause = why(error).as_clause();
    if (!tree.is_doomed) {
      found.work_at_risk = message(
          "maybe_unmerged_work", "what may be unmerged work, as {}. Look in {}", cause, tree.root);
    }
  }
  return found;
}

}  // namespace cmdq::worktrees
