#include "core/audit/stages.hpp"

#include <unistd.h>

#include <memory>

#include "core/audit/bench.hpp"
#include "core/audit/failures.hpp"
#include "core/audit/supplies.hpp"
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
    check = {task.check.command, os::Path(task.conversation.path).lexically_relative(root)};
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
  Check check;
  git::Change trees;
  git::Words left_out;
  // Only this can read the trees. While it is there, nobody can delete a snapshot.
  std::unique_ptr<git::Snapshots> snapshots;
};

// Runs a task's check on the variants of its work.
RunTrial trials_on(Bench& bench, Scratch& scratch, const Work& work) {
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
    return bench.run(title, work.check.command);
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
    audit.files = Review(change, work.check, conventions).files();
    audit.is_due = !audit.files.empty() || !work.left_out.empty();
  } catch (const std::runtime_error& error) {
    audit = engine::is_accident(error) ? Audit{.is_due = true}
                                       : without_git(task, conventions, why(error));
  }
  note_on_task(store, task.id, audit);
}

void carry_out(store::Store& store, const engine::StageOrder& order, const Task& task) {
  const Conventions conventions(order.conventions);
  Audit audit{.files = task.findings.audit.files};
  try {
    Work work(store, order.paths, task);
    os::make_private_directory(order.paths.scratch_copies());
    // Some tools take the name of a project from its folder.
    Scratch scratch(work.snapshots->git(), work.trees,
                    os::one_spelling(order.paths.scratch_copies()) /
                        std::to_string(number(order.run)) / work.project_root.filename());
    work.snapshots.reset();
    const Change change = read_change(scratch.git(), work.trees);
    const Workshop workshop{order, os::current_environment(), [](std::string_view words) {
                              os::write_all(STDOUT_FILENO, words, "the log");
                            }};
    const Original original{work.root, work.project_root, work.check.directory, work.left_out,
                            changes_python(scratch.git(), work.trees)};
    Bench bench(workshop, original, scratch);
    audit = try_out(Review(change, work.check, conventions), work.left_out, task.findings.accepted,
                    trials_on(bench, scratch, work));
  } catch (const std::runtime_error& error) {
    if (engine::is_accident(error)) {
      throw;
    }
    audit.notes.push_back(could_not_be_tried(why(error)));
  }
  note_on_task(store, task.id, audit);
}

}  // namespace cmdq::audit
