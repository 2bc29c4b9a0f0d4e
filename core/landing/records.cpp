#include "core/landing/records.hpp"

#include <algorithm>
#include <map>

#include "core/git/commits.hpp"
#include "core/landing/stacking.hpp"
#include "core/queue/delivery.hpp"

namespace cmdq::landing {
namespace {

using worktrees::Work;
using worktrees::Workspace;

bool is_recorded(const WorktreeStep& step, const Task& task) {
  return step.landed_as &&
         std::ranges::count(task.landing.patches, *step.landed_as, &Patch::landed_as) > 0;
}

void mark_merged(store::Store& store, TaskId id, const Move& move, Passage passage,
                 const std::vector<Patch>& patches) {
  store.change_task(id, [&](Task& task) {
    Landing& landing = task.landing;
    // Work that has landed elsewhere before is one piece of work, not two.
    if (landing.fate == WorkFate::merged && landing.branch != move.branch) {
      landing.patches.clear();
    }
    landing.fate = WorkFate::merged;
    landing.branch = move.branch;
    landing.commit = move.to;
    landing.passage = passage;
    std::ranges::copy(patches, std::back_inserter(landing.patches));
    if (is_stuck_on_its_way(task)) {
      conclude(task, Status::done, {}, wall_now());
    }
  });
  release_stacked(store);
}

// The commit on the branch's first-parent line that has brought the step in, or else its tip.
Commit commit_that_brought(const git::Git& git, const WorktreeStep& step, const Patch& change,
                           const Commit& tip) {
  if (step.landed_as && git.commit_named(*step.landed_as) &&
      git.is_ancestor(*step.landed_as, tip)) {
    return *step.landed_as;
  }
  if (!git.is_ancestor(step.end, tip)) {
    return git::commit_that_made(git, tip, {step.base}, change.before, change.after).value_or(tip);
  }
  const Words line =
      git.list({"rev-list", "--first-parent", "--reverse", tip, '^' + step.end, "--"}, '\n');
  const auto first = std::ranges::partition_point(
      line, [&](const Commit& each) { return !git.is_ancestor(step.end, each); });
  return first == line.end() || git::parents_of(git, *first).front() == step.end ? step.end
                                                                                 : *first;
}

// For a task none of whose steps the branch lacks.
void record_task(Workspace& workspace, const Task& task, const Work& work, const Move& at) {
  const git::Git& git = workspace.repository();
  std::vector<WorktreeStep> steps = workspace.steps();
  std::set<std::size_t> own = steps_of(steps, task.id);
  std::erase_if(own, [&](std::size_t index) { return is_recorded(steps[index], task); });
  std::vector<Patch> patches =
      own.empty() ? std::vector<Patch>()
                  : worktrees::patches_of(git, steps, own, {work.base, work.tip}, steps.size());
  std::erase_if(patches, [&](const Patch& patch) {
    return git::tree_of(git, patch.before) == git::tree_of(git, patch.after);
  });
  if (patches.empty()) {
    workspace.store().change_task(task.id, [](Task& stored) {
      if (stored.status == Status::done || next_stage(stored) == Stage::land) {
        stored.landing.fate =
            stored.landing.patches.empty() ? WorkFate::nothing_to_land : WorkFate::merged;
      }
    });
    return;
  }
  const WorktreeStep& last = steps[*own.rbegin()];
  const Commit commit = commit_that_brought(git, last, patches.back(), at.from);
  // A merge of cmdq's that was killed just after the branch had moved was not by hand.
  const Passage passage = last.landed_as == commit ? Passage::unchecked : Passage::by_hand;
  for (const std::size_t index : own) {
    steps[index].landed_as = commit;
  }
  for (Patch& patch : patches) {
    patch.landed_as = commit;
  }
  workspace.save(std::move(steps));
  mark_merged(workspace.store(), task.id, {at.branch, at.from, commit}, passage, patches);
}

}  // namespace

bool may_have_landed(const Task& task) {
  const bool is_at_rest = task.status != Status::running && !is_waiting(task.status);
  return task.runs > 0 && is_at_rest &&
         (task.landing.fate == WorkFate::open || task.landing.fate == WorkFate::nothing_to_land);
}

bool has_all_of(const Work& lacking, const std::vector<WorktreeStep>& steps, TaskId task) {
  const bool is_left_out = lacking.passed_over.contains(task) &&
                           std::ranges::any_of(steps, [&](const WorktreeStep& step) {
                             return step.task == task && !step.is_discarded && !step.is_finished;
                           });
  return !is_left_out && std::ranges::none_of(steps_of(steps, task), [&](std::size_t index) {
    return lacking.steps.contains(index);
  });
}

std::set<std::size_t> steps_of(const std::vector<WorktreeStep>& steps, TaskId task) {
  std::set<std::size_t> own;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (steps[index].task == task && !steps[index].is_discarded) {
      own.insert(index);
    }
  }
  return own;
}

void record_landing(Workspace& workspace, const std::set<std::size_t>& steps, const Move& move,
                    Passage passage) {
  std::map<TaskId, std::set<std::size_t>> shares;
  for (const std::size_t index : steps) {
    shares[workspace.steps()[index].task.value_or(TaskId{})].insert(index);
  }
  for (const auto& [task, share] : shares) {
    mark_merged(workspace.store(), task, move, passage,
                worktrees::patches_of(workspace.repository(), workspace.steps(), share,
                                      {move.from, move.to, move.to}, steps.size()));
  }
}

void record_what_has_landed(Workspace& workspace, const Work& work, const Move& at) {
  for (const Task& task : workspace.store().tasks_in(workspace.tree().id)) {
    const bool is_landing = task.status == Status::running && next_stage(task) == Stage::land;
    if ((may_have_landed(task) || is_landing) && has_all_of(work, workspace.steps(), task.id)) {
      record_task(workspace, task, work, at);
    }
  }
}

}  // namespace cmdq::landing
