#include "core/worktrees/stages.hpp"

#include <algorithm>

#include "core/git/commits.hpp"
#include "core/queue/delivery.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/creation.hpp"
#include "core/worktrees/included.hpp"
#include "core/worktrees/leavings.hpp"
#include "core/worktrees/left_out.hpp"
#include "core/worktrees/position.hpp"
#include "core/worktrees/put_aside.hpp"
#include "core/worktrees/removal.hpp"
#include "core/worktrees/repair.hpp"
#include "core/worktrees/steps.hpp"
#include "core/worktrees/work.hpp"

namespace cmdq::worktrees {
namespace {

namespace fs = std::filesystem;

// The commits stay on the branch, so nothing is lost, and one more takes their changes back.
void take_out_deleted_work(Workspace& workspace) {
  const git::Git& git = workspace.repository();
  const auto target = workspace.target();
  const auto has_a_task = [&](const WorktreeStep& step) {
    return !step.is_discarded && workspace.store().status_of(step.task.value_or(TaskId{}));
  };
  Work kept;
  try {
    kept = work_of(workspace, workspace.steps(), has_a_task,
                   target ? git.tip_of(*target) : std::nullopt);
  } catch (const Trouble&) {
    return;  // Later work builds on it, which `merge` will say.
  }
  WorktreeStep step = workspace.next_step();
  const auto files = git::try_change(git, kept.base, kept.tip, step.base);
  if (kept.passed_over.empty() || !files || *files == git::tree_of(git, step.start)) {
    return;
  }
  step.task.reset();
  step.end = git::make_commit(git, *files, {step.start}, "Take out the work of deleted tasks");
  workspace.lock().move_branch(workspace.tree().branch, step.start, step.end);
  record_step(workspace, step);
}

// Brings the work back to the task's branch, and returns the commit on which it ends.
Commit gather_work(const Workspace& workspace, const Task& task) {
  if (!workspace.has_folder()) {
    throw Trouble(message("worktree_gone", "its worktree is gone from {}.", workspace.tree().root));
  }
  // The agent has had the worktree to itself, and its processes are gone.
  git::clear_stale_lock(workspace.checkout().own_file("index.lock"));
  bring_work_back(workspace);
  Commit tip = find_work(workspace);
  check_for_work_elsewhere(workspace, task, tip);
  return tip;
}

// A session goes on after its work has landed, even if that branch has since been deleted. Work
// that is to land by itself must not go to another branch unasked.
void let_go_of_deleted_target(Workspace& workspace, const Task& task) {
  const Worktree& tree = workspace.tree();
  if (tree.state != WorktreeState::planned || !tree.target ||
      workspace.repository().tip_of(*tree.target)) {
    return;
  }
  if (!task.conversation.session_id || errand_of(task).delivery != Delivery::keep) {
    throw Trouble(
        message("base_is_gone",
                "there is no branch {} to begin from. Run `cmdq edit {} --base BRANCH` first.",
                tree.target.value_or(""), number(task.id)));
  }
  workspace.update([](Worktree& row) { row.target.reset(); });
}

bool has_a_step(const Workspace& workspace, const Task& task) {
  return std::ranges::any_of(workspace.steps(), [&](const WorktreeStep& step) {
    return step.task == task.id && !step.is_discarded;
  });
}

// For a task that has changed no files.
void check_nothing_was_put_aside(const Workspace& workspace, const Task& task, const Commit& tip) {
  Words names;
  for (const PutAside& aside : work_put_aside(workspace, tip)) {
    const auto made_at = text::parse_number<std::int64_t>(workspace.repository().run(
        {"rev-list", "--max-count=1", "--no-commit-header", "--format=%ct", aside.commit, "--"}));
    if (WallTime(Seconds(made_at.value_or(0) + 1)) > task.started_at) {
      names.push_back(aside.name);
    }
  }
  if (!names.empty()) {
    throw Trouble(message("work_put_aside",
                          "its agent has changed no files, but has put work aside in {}.",
                          first_few(names)));
  }
}

void note_on_task(store::Store& store, TaskId id, const std::vector<Message>& left_out,
                  bool has_changed_files) {
  store.change_task(id, [&](Task& task) {
    std::erase_if(task.warnings,
                  [](const Message& warning) { return warning.code() == "left_out"; });
    task.warnings.insert(task.warnings.end(), left_out.begin(), left_out.end());
    task.footprint = has_changed_files ? Footprint::some : task.footprint;
  });
}

}  // namespace

void hand_over(Workspace& workspace, TaskId to) {
  const Worktree& tree = workspace.tree();
  if (tree.worker && (tree.worker != to || tree.has_deleted_work)) {
    const auto worker = workspace.store().find_task(*tree.worker);
    bring_work_back(workspace);
    WorktreeStep step =
        pending_step(workspace, Take::uncommitted_too,
                     "What task " + label(*tree.worker) + " of cmdq has left uncommitted\n");
    step.is_finished = worker && worker->status == Status::done;
    record_step(workspace, step);
    take_out_deleted_work(workspace);
  }
  workspace.update([to](Worktree& row) {
    row.worker = to;
    row.has_deleted_work = false;
  });
}

bool needs_preparing(const Task& task, const os::Paths& paths) {
  const Worktree* tree = task.conversation.task_worktree();
  std::error_code unreadable;
  const Stage stage = next_stage(task);
  if (tree == nullptr || stage == Stage::land) {
    return false;
  }
  return (stage != Stage::agent && has_merge_under_way(*tree)) ||
         (tree->state != WorktreeState::prepared || tree->worker != task.id ||
          tree->has_deleted_work || tree->is_doomed || !is_own(*tree, paths) ||
          !fs::exists(tree->root, unreadable));
}

int prepare(store::Store& store, const os::Paths& paths, const Task& task,
            const RunCommand& set_up) {
  const WorktreeId id = worktree_of(task);
  if (store.find_worktree(id).value_or(Worktree()).is_doomed) {
    remove(store, paths, id, [](const Trashed& /*unsaid*/) {});
  }
  std::optional<git::Git> checkout;
  Commit tip;
  {
    Workspace workspace(store, paths, id, Access::change);
    let_go_of_deleted_target(workspace, task);
    check_out(workspace);
    hand_over(workspace, task.id);
    if (const Words files = next_stage(task) == Stage::agent ? Words() : conclude_merge(workspace);
        !files.empty()) {
      store.change_task(task.id, [&](Task& stored) {
        stored.landing.setback = setback_for_markers(task, files);
      });
      return 0;
    }
    fs::create_directories(task.conversation.path);
    if (workspace.tree().state == WorktreeState::prepared) {
      return 0;
    }
    checkout = git::Git(workspace.checkout().directory(), std::chrono::days(366));
    tip = checkout->commit_named("HEAD").value_or(workspace.next_step().start);
  }
  // Without the lock, since this may take minutes. Its run has a time limit.
  const auto furnish = [&] {
    copy_included_files(task.conversation.worktree.value_or(Worktree()).repository,
                        checkout->directory());
    return set_up();
  };
  if (const int code = Leavings(checkout->directory()).watch_set_up(*checkout, tip, furnish);
      code != 0) {
    return code;
  }
  Workspace workspace(store, paths, id, Access::change);
  workspace.checkout();  // Or a set-up that deletes its worktree would be run without end.
  workspace.update([](Worktree& tree) { tree.state = WorktreeState::prepared; });
  return 0;
}

int check(store::Store& store, const os::Paths& paths, const Task& task,
          const RunCommand& command) {
  const os::Path root = [&] {
    const Workspace workspace(store, paths, worktree_of(task), Access::change);
    gather_work(workspace, task);
    return workspace.tree().root;
  }();
  return Leavings(root).watch_check(git::Git(root, std::chrono::days(366)), command);
}

void commit(store::Store& store, const os::Paths& paths, const Task& task) {
  Workspace workspace(store, paths, worktree_of(task), Access::change);
  const Commit tip = gather_work(workspace, task);
  WorktreeStep step = pending_step(workspace, Take::uncommitted_too, commit_message(task));
  check_is_own_work(workspace, tip, step);
  if (step.end == step.start && !has_a_step(workspace, task)) {
    check_nothing_was_put_aside(workspace, task, tip);
  }
  step.is_finished = true;
  record_step(workspace, step);
  note_on_task(store, task.id, describe(left_out_of(workspace, step.end)),
               has_a_step(workspace, task));
}

void drop_deleted_work(store::Store& store, const os::Paths& paths, WorktreeId id) {
  if (const auto tree = store.find_worktree(id);
      !tree || !tree->has_deleted_work || !is_own(*tree, paths)) {
    return;
  }
  Workspace workspace(store, paths, id, Access::change);
  const auto is_there = [&](const Run& run) { return is_within(run.path, workspace.tree().root); };
  if (workspace.tree().base.empty() || std::ranges::any_of(store.active_runs(), is_there)) {
    return;
  }
  // What a person does there from now on belongs to the last task that is left.
  std::optional<TaskId> heir;
  for (const Task& task : store.tasks_in(id)) {
    if (task.started_at && (!heir || heir != workspace.tree().worker)) {
      heir = task.id;
    }
  }
  if (heir) {
    hand_over(workspace, *heir);
  }
}

}  // namespace cmdq::worktrees
