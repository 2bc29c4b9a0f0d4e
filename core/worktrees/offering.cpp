#include "core/worktrees/offering.hpp"

#include <algorithm>

#include "core/git/commits.hpp"
#include "core/queue/delivery.hpp"
#include "core/queue/edits.hpp"
#include "core/worktrees/position.hpp"
#include "core/worktrees/steps.hpp"

namespace cmdq::worktrees {
namespace {

IsWanted wanted_with(const Workspace& workspace, const Task& named) {
  return [&workspace, id = named.id](const WorktreeStep& step) {
    const auto status = workspace.store().status_of(step.task.value_or(TaskId{}));
    return status && !step.is_discarded &&
           (step.is_finished || status == Status::done || step.task == id);
  };
}

// How much of what has happened since the last step goes with the named task. Unset for none.
std::optional<Take> share_of_latest(const Workspace& workspace, const Task& named, bool is_forced) {
  const auto worker = workspace.store().find_task(workspace.tree().worker.value_or(named.id));
  if (!worker || (worker->id != named.id && worker->status != Status::done)) {
    return std::nullopt;
  }
  return is_forced || !is_done_by_its_runs(*worker) || named.handed_off ? Take::uncommitted_too
                                                                        : Take::commits;
}

WorktreeStep latest_step(const Workspace& workspace, const Task& named, Take take) {
  Task worker = workspace.store().task(workspace.tree().worker.value_or(named.id));
  worker.check.has_passed = false;  // No check has seen this.
  WorktreeStep step = pending_step(workspace, take, commit_message(worker));
  step.task = worker.id;
  step.is_finished = worker.status == Status::done;
  return step;
}

}  // namespace

bool is_done_by_its_runs(const Task& task) {
  return (task.status == Status::done && task.reason.empty() && !task.handed_off) ||
         next_stage(task) > Stage::commit;
}

Preview preview(const Workspace& workspace, const Task& task, const MergeOptions& options) {
  if (workspace.tree().base.empty()) {
    refuse(task, message("no_worktree_yet", "it has no worktree yet, and so has changed nothing."));
  }
  Preview seen{.into = options.into ? options.into : workspace.target()};
  std::vector<WorktreeStep>& steps = seen.steps = workspace.steps();
  try {
    if (const auto take = share_of_latest(workspace, task, options.is_forced)) {
      const WorktreeStep step = latest_step(workspace, task, *take);
      seen.latest = step.end;
      if (step.end != workspace.next_step().start) {
        steps.push_back(step);
      }
    }
  } catch (const Trouble& trouble) {
    seen.trouble = trouble.why();
  }
  seen.work = work_of(workspace, steps, wanted_with(workspace, task),
                      seen.into ? workspace.repository().tip_of(*seen.into) : std::nullopt);
  const TaskId worker = workspace.tree().worker.value_or(TaskId{});
  if (!seen.latest && seen.trouble.empty() && workspace.store().status_of(worker)) {
    seen.work.passed_over.insert(worker);
  }
  return seen;
}

Commit require_tip(const Workspace& workspace, const Task& task,
                   const std::optional<std::string>& branch) {
  const Message advice = message("name_another_target",
                                 "`cmdq merge {} --into BRANCH` names another.", number(task.id));
  if (!branch) {
    throw Refusal(message(
        "no_target",
        "{} has no target, and {} is on no branch. `cmdq merge {} --into BRANCH` names one.",
        label(task.id), workspace.tree().repository, number(task.id)));
  }
  if (workspace.tree().branch == *branch) {
    throw Refusal(message("own_branch", "{} is the task's own branch. {}", *branch, advice));
  }
  // Anything else would be read as an expression, such as main~1.
  const bool is_a_name =
      workspace.repository().attempt({"check-ref-format", git::ref_of(*branch)}).code == 0;
  if (auto tip = is_a_name ? workspace.repository().tip_of(*branch) : std::nullopt) {
    return std::move(*tip);
  }
  throw Refusal(message("no_such_branch", "there is no branch {} to merge {} into. {}", *branch,
                        label(task.id), advice));
}

Work gather(Workspace& workspace, const Task& task, const MergeOptions& options,
            const Commit& branch) {
  if (const auto take = share_of_latest(workspace, task, options.is_forced)) {
    bring_work_back(workspace);
    record_step(workspace, latest_step(workspace, task, *take));
  }
  return work_of(workspace, workspace.steps(), wanted_with(workspace, task), branch);
}

Offer offer_of(store::Store& store, const os::Paths& paths, const Task& task,
               const MergeOptions& options) {
  const Workspace workspace(store, paths, worktree_of(task), Access::look);
  const git::Git& git = workspace.repository();
  const Preview seen = preview(workspace, task, options);
  return {.diff = git::compare(git, {seen.work.from, seen.work.tip}),
          .files = git::tree_of(git, seen.work.tip),
          .into = seen.into,
          .is_merged = seen.work.is_in_branch && !is_empty(git, seen.work),
          .tasks = seen.work.tasks,
          .passed_over = seen.work.passed_over,
          .left_out = seen.latest ? left_out_of(workspace, *seen.latest) : std::vector<LeftOut>(),
          .trouble = seen.trouble};
}

void check_mergeable(const Task& task, const MergeOptions& options) {
  worktree_of(task);
  if (task.status == Status::running || task.owns_path) {
    refuse(task, message("merge_after_end", "it can be merged once it has ended."));
  }
  if (task.runs == 0) {
    refuse(task,
           message("nothing_to_merge", "its agent has not run, so there is nothing to merge."));
  }
  if (task.landing.is_taken_back() && !task.landing.latest_patches().empty()) {
    refuse(task, message("restore_first",
                         "its work has been taken back. `cmdq restore {}` makes it ready again.",
                         number(task.id)));
  }
  if (task.status != Status::done && !only_has_to_land(task) && !options.is_forced) {
    refuse(task, message("merge_needs_force",
                         "its work may be unfinished. `cmdq diff {}` shows it, and `cmdq merge {} "
                         "--force` takes it as it is.",
                         number(task.id), number(task.id)));
  }
}

}  // namespace cmdq::worktrees
