#include <algorithm>

#include "core/git/commits.hpp"
#include "core/landing/taking_back.hpp"
#include "core/landing/tidying.hpp"
#include "core/queue/edits.hpp"
#include "core/worktrees/creation.hpp"
#include "core/worktrees/offering.hpp"
#include "core/worktrees/position.hpp"
#include "core/worktrees/repair.hpp"
#include "core/worktrees/salvage.hpp"
#include "core/worktrees/stages.hpp"
#include "core/worktrees/steps.hpp"

namespace cmdq::landing {
namespace {

using worktrees::Access;
using worktrees::Work;
using worktrees::Workspace;

// Git would prune the commits sooner or later, since no branch leads to them.
os::Path trash_of_discard(const os::Paths& paths, TaskId id) {
  return paths.trash() / ("discarded-task-" + std::to_string(number(id)));
}

void require_quiet(const Workspace& workspace, const Task& named) {
  for (const Task& task : workspace.store().tasks_in(workspace.tree().id)) {
    if (task.status == Status::running || (task.owns_path && task.id != named.id)) {
      throw Refusal(
          message("worktree_in_use",
                  "{} is under way in that worktree. Let it end, or run `cmdq cancel {}` first.",
                  label(task.id), number(task.id)));
    }
  }
  if (has_session_in(workspace.store(), workspace.paths(), workspace.tree())) {
    throw Refusal(message("session_in_worktree", "a session is open in {}. End that first.",
                          workspace.tree().root));
  }
}

class Discarding {
 public:
  Discarding(const Job& job, const Task& task)
      : job_(job),
        workspace_(job.store, job.paths(), worktrees::worktree_of(task), Access::change),
        task_(job.store.task(task.id)),
        steps_(workspace_.steps()) {}

  // Changes nothing.
  git::Diff examine(bool is_forced) {
    require_quiet(workspace_, task_);
    if (workspace_.tree().base.empty()) {
      refuse(task_, message("nothing_to_discard", "it has no work to discard."));
    }
    add_latest_step(is_forced);
    const auto branch = workspace_.target();
    const auto tip = branch ? git_.tip_of(*branch) : std::nullopt;
    const auto is_live = [&](const WorktreeStep& step) {
      return !step.is_discarded && job_.store.status_of(step.task.value_or(TaskId{}));
    };
    const Work all = work_of(workspace_, steps_, is_live, tip);
    // This throws if the work of another builds on it.
    others_have_work_ =
        !work_of(
             workspace_, steps_,
             [&](const WorktreeStep& step) { return is_live(step) && step.task != task_.id; }, tip)
             .is_in_branch;
    std::ranges::copy_if(all.steps, std::inserter(own_, own_.end()),
                         [&](std::size_t index) { return steps_[index].task == task_.id; });
    // With no other work there, a worktree in disorder can go to the trash as it is.
    const std::vector<Task> tasks = job_.store.tasks_in(workspace_.tree().id);
    if (!disorder_.empty() &&
        (others_have_work_ || std::ranges::any_of(tasks, [&](const Task& other) {
           return other.id != task_.id && !is_finished(other.status);
         }))) {
      throw worktrees::Trouble(disorder_);
    }
    base_ = all.base;
    patches_ = own_.empty() ? std::vector<Patch>()
                            : worktrees::patches_of(git_, steps_, own_, {all.from, all.tip},
                                                    all.steps.size());
    return compare_patches(git_, patches_).files;
  }

  // Returns whether the worktree has nothing else to keep.
  bool carry_out() {
    Words tips;
    if (worktrees::has_merge_under_way(workspace_.tree())) {
      tips.push_back(worktrees::abandon_merge(workspace_));
      steps_ = workspace_.steps();
      add_latest_step(true);
    }
    if (steps_.size() > workspace_.steps().size()) {
      worktrees::bring_work_back(workspace_);
      worktrees::record_step(workspace_, steps_.back());
      own_.insert(steps_.size() - 1);
    }
    for (Patch& patch : patches_) {
      patch.before =
          git_.commit_named(patch.before)
              .value_or(git::make_commit(git_, patch.before, {base_}, "Before the work"));
      tips.insert(tips.end(), {patch.before, patch.after});
    }
    std::ranges::sort(tips);
    tips.erase(std::ranges::unique(tips).begin(), tips.end());
    if (!tips.empty()) {
      const os::Path trash = trash_of_discard(job_.paths(), task_.id);
      worktrees::bundle(workspace_, tips, trash / "commits.bundle");
      std::filesystem::last_write_time(trash, std::filesystem::file_time_type::clock::now());
    }
    record();
    return !others_have_work_ && !workspace_.is_locked();
  }

 private:
  void add_latest_step(bool is_forced) {
    const auto worker = job_.store.find_task(workspace_.tree().worker.value_or(task_.id));
    const bool is_own = worker && worker->id == task_.id;
    if (is_own && worktrees::has_merge_under_way(workspace_.tree())) {
      return;
    }
    try {
      WorktreeStep step = pending_step(workspace_, worktrees::Take::uncommitted_too,
                                       worktrees::commit_message(worker.value_or(task_)));
      if (step.end == workspace_.next_step().start) {
        return;
      }
      if (is_own && !is_forced && worktrees::is_done_by_its_runs(task_)) {
        throw Refusal(message("changed_since",
                              "you have changed {} in {} since it ended. Move that elsewhere, or "
                              "add --force to discard it too.",
                              names_in(step), workspace_.tree().root));
      }
      steps_.push_back(std::move(step));
    } catch (const worktrees::Trouble& trouble) {
      if (!is_own) {
        throw;
      }
      disorder_ = trouble.why();
    }
  }

  Message names_in(const WorktreeStep& step) const {
    Words names;
    for (const git::EntryChange& change : git::changes_between(git_, step.start, step.end)) {
      names.push_back(change.name);
    }
    return first_few(names);
  }

  void record() {
    steps_ = workspace_.steps();
    auto transaction = job_.store.write();
    Task task = job_.store.task(task_.id);
    if (task.status != task_.status || task.runs != task_.runs) {
      refuse(task, message("moved_on_meanwhile", "it has moved on meanwhile. Try again."));
    }
    for (const std::size_t index : own_) {
      steps_[index].is_discarded = steps_[index].task == task.id;
      job_.store.save(workspace_.tree().id, steps_[index]);
    }
    Worktree tree = workspace_.tree();
    tree.has_deleted_work = true;
    job_.store.save(tree);
    give_up(task, WorkFate::discarded);
    std::ranges::copy(patches_, std::back_inserter(task.landing.patches));
    task.landing.base = base_;
    job_.store.save(task);
    transaction.commit();
  }

  const Job& job_;
  Workspace workspace_;
  const git::Git& git_ = workspace_.repository();
  Task task_;
  std::vector<WorktreeStep> steps_;
  std::set<std::size_t> own_;
  std::vector<Patch> patches_;
  Commit base_;
  Message disorder_;  // Why what its files hold cannot be made a step.
  bool others_have_work_ = false;
};

// Throws git::Conflict.
Commit with_patches(const git::Git& git, const std::vector<Patch>& patches, Commit onto,
                    const Task& task) {
  for (const Patch& patch : patches) {
    onto = git::replay(git, patch.before, patch.after, onto, worktrees::commit_message(task));
  }
  return onto;
}

// A worktree that is made again begins from its target, unless the work no longer fits there.
std::optional<Commit> start_for(const Workspace& workspace, const Task& task,
                                const std::vector<Patch>& patches) {
  const git::Git& git = workspace.repository();
  const auto branch = workspace.target();
  const Commit built_on =
      task.landing.fate == WorkFate::discarded ? task.landing.base : patches.front().before;
  try {
    const auto tip =
        branch && task.landing.fate != WorkFate::merged ? git.tip_of(*branch) : std::nullopt;
    if (tip && with_patches(git, patches, *tip, task) != *tip) {
      return tip;
    }
  } catch (const git::Conflict&) {
    if (task.landing.fate == WorkFate::undone) {
      throw;  // Its old commits would count as landed, though they have been reverted.
    }
  }
  return git.commit_named(built_on);
}

}  // namespace

git::Diff discard(const Job& job, TaskId id, bool is_forced, const Confirm& confirm) {
  const Task task = job.store.task(id);
  git::Diff going;
  const bool is_spent = [&] {
    Discarding discarding(job, task);
    going = discarding.examine(is_forced);
    confirm(going, {id});
    return discarding.carry_out();
  }();
  const WorktreeId tree = worktrees::worktree_of(task);
  const Tidying tidying{.notice = job.notice};
  if (!is_spent || !remove_now(job.store, job.paths(), tree, tidying)) {
    worktrees::drop_deleted_work(job.store, job.paths(), tree);
    tidy(job.store, job.paths(), tree, tidying);
  }
  return going;
}

void restore(store::Store& store, const os::Paths& paths, TaskId id) {
  Task task = store.task(id);
  Workspace workspace(store, paths, worktrees::worktree_of(task), Access::change);
  const git::Git& git = workspace.repository();
  task = store.task(id);
  require_quiet(workspace, task);
  const std::vector<Patch> patches = task.landing.latest_patches();
  if (patches.empty()) {
    refuse(task, message("nothing_to_restore", "it has no work that was discarded or undone."));
  }
  std::error_code none;
  for (const auto& file : std::filesystem::directory_iterator(trash_of_discard(paths, id), none)) {
    git.attempt({"bundle", "unbundle", file.path()});
  }
  require_patches(git, patches);
  try {
    const bool is_gone = workspace.tree().state == WorktreeState::planned;
    worktrees::check_out(workspace, is_gone ? start_for(workspace, task, patches) : std::nullopt);
    worktrees::hand_over(workspace, id);
    // What the person has left there uncommitted stays so, unless it is in the way.
    const Commit before = git.tip_of(workspace.tree().branch).value_or(workspace.next_step().start);
    const Commit after = with_patches(git, patches, before, task);
    // An attempt that was cut off may have got this far.
    if (after == before && before == workspace.next_step().start &&
        std::ranges::none_of(workspace.steps(), [&](const WorktreeStep& step) {
          return step.task == id && !step.is_discarded && !step.landed_as;
        })) {
      refuse(task, message("worktree_has_it", "its worktree has those changes already."));
    }
    workspace.lock().move_branch(workspace.tree().branch, before, after);
    WorktreeStep step = step_up_to(workspace, after, worktrees::commit_message(task));
    step.is_finished = task.status == Status::done;
    record_step(workspace, step);
  } catch (const git::Conflict& conflict) {
    refuse(task, message("restore_conflicts",
                         "its work conflicts with later changes to {}. `cmdq diff {}` shows it.",
                         conflict.what(), number(id)));
  }
  store.change_task(id, [&](Task& stored) {
    stored.landing.fate = WorkFate::open;
    stored.landing.pull_request =
        stored.landing.commit.empty() ? stored.landing.pull_request : std::nullopt;
    stored.landing.forget(patches);
  });
}

}  // namespace cmdq::landing
