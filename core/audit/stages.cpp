#include "core/audit/stages.hpp"

#include <unistd.h>

#include <memory>

#include "core/audit/bench.hpp"
#include "core/audit/failures.hpp"
#include "core/audit/supplies.hpp"
#include "core/audit/weakening.hpp"
#include "core/engine/task_changes.hpp"
#include "core/git/commits.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/left_out.hpp"
#include "core/worktrees/steps.hpp"
#include "core/worktrees/trash.hpp"

namespace cmdq::audit {
namespace {

// A task's work as it stands: in a worktree, the commit that will land.
struct Work {
  Work(store::Store& store, const os::Paths& paths, const Task& task) {
    const engine::TaskChange own = engine::change_of(store, paths, task);
    root = own.root;
    project_root = root;
    if (const Worktree* tree = task.conversation.task_worktree()) {
      project_root = tree->repository;
      take_commit_of(store, paths, task);  // First, so that only one lock is held at a time.
    }
    snapshots = std::make_unique<git::Snapshots>(paths, root, std::chrono::minutes(10));
    const git::Git& git = snapshots->git();
    if (trees.after.empty()) {
      trees.after = snapshots->take();
    }
    // Whatever others have changed meanwhile is part of the old code too.
    git.run({"read-tree", trees.after});
    set_entries(git, changes_between(git, own.change.before, own.change.after),
                &git::EntryChange::before);
    trees.before = git.run({"write-tree"});
    directory = os::Path(task.conversation.path).lexically_relative(root);
  }

  void take_commit_of(store::Store& store, const os::Paths& paths, const Task& task) {
    using namespace worktrees;
    const Workspace workspace(store, paths, worktree_of(task), Access::change);
    const Commit commit = pending_step(workspace, Take::uncommitted_too, commit_message(task)).end;
    trees.after = git::tree_of(workspace.repository(), commit);
    left_out = missing_where_it_lands(workspace, commit);
  }

  os::Path root;
  os::Path project_root;
  os::Path directory;  // The task's own, from the root.
  git::Change trees;
  git::Words left_out;
  // Only this can read the trees. While it is there, nobody can delete a snapshot.
  std::unique_ptr<git::Snapshots> snapshots;
};

// A check that the task's work has to pass, now or when it lands.
struct Guard {
  std::string command;
  bool is_the_tasks_own = false;  // Any other matters only if the work has weakened it.
  bool is_at_root = false;

  Check check_in(const Work& work) const { return {command, is_at_root ? "." : work.directory}; }
};

std::vector<Guard> guards_of(const Task& task, const engine::StageOrder& order) {
  std::vector<Guard> guards;
  if (const std::string& own = task.check.command; !own.empty()) {
    guards.push_back({.command = own, .is_the_tasks_own = true});
    if (task.conversation.task_worktree() && !order.project_check.empty() &&
        order.project_check != own) {
      guards.push_back({.command = order.project_check});
    }
  }
  if (order.at_root.guard(task)) {
    guards.push_back({.command = order.at_root.check, .is_at_root = true});
  }
  return guards;
}

bool needs_trials(const Guard& guard, const Review& review, const Work& work) {
  return guard.is_the_tasks_own ? !review.files().empty() || !work.left_out.empty()
                                : !weakenings_in(review).all.empty();
}

// Runs a check on the variants of a task's work.
RunTrial trials_on(Bench& bench, Scratch& scratch, const Work& work, const std::string& command) {
  return [&, is_furnished = false](const std::string& title, const Variant& variant) mutable {
    if (!std::exchange(is_furnished, true)) {
      if (const Trial set_up = bench.furnish(); !set_up.has_passed) {
        throw Refusal(message("setup_fails_in_copy",
                              "run.worktree_setup fails in a scratch copy: {}",
                              telling_line(set_up.output, 120)));
      }
    }
    scratch.show(variant);
    if (variant.has_left_out_files) {
      for (const std::string& name : work.left_out) {
        worktrees::delete_folder(scratch.root() / name);
      }
      copy_supplies(work.left_out, work.root, scratch.root());
    }
    return bench.run(title, command);
  };
}

void note_on_task(store::Store& store, TaskId id, const Audit& audit) {
  store.change_task(id, [&](Task& task) { task.findings.audit = audit; });
}

// Where git cannot say what has changed, the client's own edits still can. Its commands go unseen.
Audit without_git(const Task& task, const Conventions& conventions, const Message& cause) {
  Change change{.read_unchanged = [](const std::string& /*name*/) { return Content(); }};
  for (const std::string& name : task.findings.left.files) {
    change.files.push_back({name});
  }
  Audit audit{.files = Review(change, {}, conventions).files()};
  if (!audit.files.empty() || task.footprint == Footprint::unknown) {
    audit.notes.push_back(could_not_be_tried(cause));
  }
  return audit;
}

Audit try_guard(store::Store& store, const engine::StageOrder& order, const Task& task,
                const Guard& guard) {
  const Conventions conventions(order.conventions);
  Work work(store, order.paths, task);
  const Check check = guard.check_in(work);
  os::make_private_directory(order.paths.scratch_copies());
  const os::Path folder =
      os::one_spelling(order.paths.scratch_copies()) / std::to_string(number(order.run));
  worktrees::delete_folder(folder);
  // Some tools take the name of a project from its folder.
  Scratch scratch(work.snapshots->git(), work.trees, folder / work.project_root.filename());
  work.snapshots.reset();
  const Change change = read_change(scratch.git(), work.trees);
  const Review review(change, check, conventions);
  if (!needs_trials(guard, review, work)) {
    return {.files = review.files()};
  }
  const Workshop own{order, os::current_environment(), [](std::string_view words) {
                       os::write_all(STDOUT_FILENO, words, "the log");
                     }};
  const Workshop workshop = guard.is_at_root ? own.at_root(work.project_root) : own;
  const Original original{work.root, work.project_root, check.directory, work.left_out,
                          changes_python(scratch.git(), work.trees)};
  Bench bench(workshop, original, scratch);
  return try_out(review, guard.is_the_tasks_own ? work.left_out : git::Words(),
                 task.findings.accepted, trials_on(bench, scratch, work, check.command));
}

}  // namespace

void note_if_due(store::Store& store, const engine::StageOrder& order, const Task& task) {
  if (!order.audits) {
    return;
  }
  const Conventions conventions(order.conventions);
  Audit audit;
  try {
    const Work work(store, order.paths, task);
    const Change change = read_change(work.snapshots->git(), work.trees);
    for (const Guard& guard : guards_of(task, order)) {
      const Review review(change, guard.check_in(work), conventions);
      audit.files = audit.files.empty() ? review.files() : audit.files;
      audit.is_due = audit.is_due || needs_trials(guard, review, work);
    }
  } catch (const std::runtime_error& error) {
    audit = engine::is_accident(error) ? Audit{.is_due = true}
                                       : without_git(task, conventions, why(error));
  }
  note_on_task(store, task.id, audit);
}

void carry_out(store::Store& store, const engine::StageOrder& order, const Task& task) {
  Audit audit{.files = task.findings.audit.files};
  for (const Guard& guard : guards_of(task, order)) {
    Audit found;
    try {
      found = try_guard(store, order, task, guard);
    } catch (const std::runtime_error& error) {
      if (engine::is_accident(error)) {
        throw;
      }
      found.notes.push_back(could_not_be_tried(why(error)));
    }
    audit.files = audit.files.empty() ? found.files : audit.files;
    std::ranges::copy_if(found.notes, std::back_inserter(audit.notes), [&](const Message& note) {
      return std::ranges::count(audit.notes, note) == 0;
    });
    audit.proven = guard.is_the_tasks_own ? found.proven : audit.proven;
    if (!found.objections.empty()) {
      audit.objections = std::move(found.objections);
      audit.proven.reset();
      break;
    }
  }
  note_on_task(store, task.id, audit);
}

}  // namespace cmdq::audit
