#include <algorithm>
#include <ranges>

#include "core/engine/task_changes.hpp"
#include "core/git/commits.hpp"
#include "core/landing/taking_back.hpp"
#include "core/landing/tidying.hpp"
#include "core/queue/edits.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/steps.hpp"
#include "core/worktrees/trash.hpp"

namespace cmdq::landing {
namespace {

[[noreturn]] void report_later_changes(const Task& task, const git::Conflict& conflict) {
  throw Refusal(
      message("changed_again",
              "the lines that {} changed in {} have been changed again since. Nothing was changed.",
              label(task.id), conflict.what()));
}

git::Tree without_work(const git::Git& git, const Task& task, const Commit& tip) {
  git::Tree files = git::tree_of(git, tip);
  try {
    for (const Patch& patch : std::views::reverse(task.landing.patches)) {
      files = git::apply_change(git, patch.after, patch.before, files);
    }
  } catch (const git::Conflict& conflict) {
    report_later_changes(task, conflict);
  }
  return files;
}

// The steps of a chain share a patch where their work could not be told apart.
std::set<TaskId> owners_of_patches(store::Store& store, const Task& task) {
  std::set<TaskId> owners;
  for (const Task& other : store.tasks_in(worktrees::worktree_of(task))) {
    if (std::ranges::find_first_of(other.landing.patches, task.landing.patches) !=
        other.landing.patches.end()) {
      owners.insert(other.id);
    }
  }
  return owners;
}

// Makes a change to the checkout's files, beside whatever else has happened to them.
git::Diff change_files(const Job& job, const Task& task, bool is_backwards,
                       const Confirm& confirm) {
  namespace fs = std::filesystem;
  const engine::TaskChange own = engine::change_of(job.store, job.paths(), task);
  for (const Run& run : job.store.active_runs()) {
    if (git::enclosing_repository(run.path) == own.root) {
      throw Refusal(message("running_in_checkout",
                            "{} is running in {}. Try again when it has ended.", label(run.task),
                            own.root.string()));
    }
  }
  git::Snapshots snapshots(job.paths(), own.root, std::chrono::minutes(10));
  const git::Git& git = snapshots.git();
  const git::Tree now = snapshots.take();
  const git::Change change =
      is_backwards ? git::Change{own.change.after, own.change.before} : own.change;
  git::Tree result;
  try {
    result = git::apply_change(git, change.before, change.after, now);
  } catch (const git::Conflict& conflict) {
    report_later_changes(task, conflict);
  }
  const std::vector<git::EntryChange> changes = git::changes_between(git, now, result);
  for (const git::EntryChange& each : changes) {
    if (snapshots.is_stand_in(each.before) || snapshots.is_stand_in(each.after)) {
      throw Refusal(message(
          "no_copy_of",
          "cmdq has no copy of {}, which is very large or a repository. Nothing was changed.",
          each.name));
    }
  }
  if (changes.empty() && is_backwards) {
    throw Refusal(message("not_there_any_more", "{} no longer has the work of {}.",
                          own.root.string(), label(task.id)));
  }
  git::Diff going = git::compare(git, {result, now}).files;
  confirm(going, {task.id});

  const os::Path trash = job.paths().trash() / ("undone-task-" + std::to_string(number(task.id)));
  Words written;
  for (const git::EntryChange& each : changes) {
    const os::Path file = own.root / each.name;
    if (const fs::file_status status = fs::symlink_status(file);
        fs::exists(status) && !fs::is_directory(status)) {
      // A copy, so that a kill leaves each file in its old state or its new.
      fs::create_directories(trash);
      fs::remove(trash / "copy");
      fs::copy(file, trash / "copy", fs::copy_options::copy_symlinks);
      worktrees::move_to_trash(trash / "copy", trash / "files" / each.name);
      if (!each.after.exists()) {
        fs::remove(file);
      }
    }
    std::error_code not_empty;
    for (os::Path folder = os::Path(each.name).parent_path();
         !each.after.exists() && !folder.empty() && fs::remove(own.root / folder, not_empty);) {
      folder = folder.parent_path();
    }
    if (each.after.exists()) {
      written.push_back(each.name);
    }
  }
  git.run({"read-tree", result});
  git.run({"checkout-index", "--force", "-z", "--stdin"}, git::zero_terminated(written));
  return going;
}

}  // namespace

git::Diff revert(const Job& job, TaskId id, bool skips_check, const Confirm& confirm) {
  const Task task = job.store.task(id);
  const WorktreeId tree = worktrees::worktree_of(task);
  const auto open = [&] {
    return worktrees::Workspace(job.store, job.paths(), tree, worktrees::Access::change);
  };
  const git::Git git = open().repository();
  require_patches(git, task.landing.patches);
  const std::set<TaskId> owners = owners_of_patches(job.store, task);
  const auto mark_undone = [&](const Commit& commit) {
    for (const TaskId owner : owners) {
      job.store.change_task(owner, [&](Task& stored) {
        stored.landing.fate = WorkFate::undone;
        stored.landing.reverted_by = commit;
      });
    }
  };
  // The task's own check may well be of the very work that is going.
  const std::string& check = job.workshop.order.project_check;
  const Checks checks{check.empty() ? Words() : Words{check}, job.workshop.order.at_root};
  Gate gate(job, original_of(task));
  for (int tries = 0; tries < most_tries_to_move; ++tries) {
    Move move{task.landing.branch, git.tip_of(task.landing.branch).value_or("")};
    if (move.from.empty()) {
      throw Refusal(message("landed_branch_gone", "the branch {}, on which it landed, is gone.",
                            move.branch));
    }
    const git::Tree files = without_work(git, task, move.from);
    git::Diff going = git::compare(git, {files, move.from}).files;
    if (going.empty()) {
      mark_undone("");  // The person has reverted it, or an attempt that was cut off has.
      return going;
    }
    move.to = git::make_commit(git, files, {move.from},
                               "Revert \"" + text::opening_line(worktrees::subject_of(task), 63) +
                                   "\"\n\nThis takes back task " + label(id) +
                                   " of cmdq, which landed as " + task.landing.commit + ".\n");
    gate.require_way(open().lock(), move);
    confirm(going, owners);
    try {
      move = gate.admit(move, skips_check ? Checks() : checks, {});
    } catch (const FailedCheck& failure) {
      if (!failure.fails_alone) {
        throw;
      }
      // Taking work back is one way to mend a branch, and makes this one no worse.
      job.notice(failure.why());
      move = gate.admit(move, {}, {});
    }
    if (const worktrees::Workspace workspace = open(); git.tip_of(move.branch) == move.from) {
      gate.require_way(workspace.lock(), move);
      gate.carry_out(workspace.lock(), move);
      mark_undone(move.to);
      return going;
    }
  }
  report_restless(task.landing.branch);
}

git::Diff undo_edits(const Job& job, TaskId id, const Confirm& confirm) {
  git::Diff gone = change_files(job, job.store.task(id), true, confirm);
  job.store.change_task(id, [](Task& task) {
    give_up(task, WorkFate::undone);
    task.findings.left.files.clear();
  });
  return gone;
}

void redo_edits(const Job& job, TaskId id) {
  change_files(job, job.store.task(id), false,
               [](const git::Diff& /*going*/, const std::set<TaskId>& /*tasks*/) {});
  job.store.change_task(id, [](Task& task) { task.landing.fate = WorkFate::open; });
}

bool is_on(const git::Git& git, const Task& task, const std::string& branch) {
  const auto tip = git.tip_of(branch);
  return tip && std::ranges::all_of(task.landing.patches, [&](const Patch& patch) {
           if (git.commit_named(patch.landed_as) && git.is_ancestor(patch.landed_as, *tip)) {
             return true;
           }
           require_patches(git, {patch});
           return git::has_taken_in(git, *tip, {}, patch.before, patch.after);
         });
}

void require_patches(const git::Git& git, const std::vector<Patch>& patches) {
  for (const Patch& patch : patches) {
    if (git.attempt({"rev-parse", "--quiet", patch.before + "^{tree}", patch.after + "^{tree}"})
            .code != 0) {
      throw Refusal(message(
          "commits_pruned",
          "git no longer has the task's own commits, which no branch has led to for over {} days.",
          worktrees::time_in_trash.count()));
    }
  }
}

git::Comparison compare_patches(const git::Git& git, const std::vector<Patch>& patches) {
  require_patches(git, patches);
  std::vector<git::Change> pieces;
  for (const Patch& patch : patches) {
    if (const auto both =
            pieces.empty() ? std::nullopt
                           : git::try_change(git, patch.before, patch.after, pieces.back().after)) {
      pieces.back().after = *both;
    } else {
      pieces.push_back({patch.before, patch.after});
    }
  }
  git::Comparison whole;
  for (const git::Change& piece : pieces) {
    git::Comparison part = git::compare(git, piece);
    std::ranges::move(part.files, std::back_inserter(whole.files));
    whole.patch += (whole.patch.empty() ? "" : "\n") + part.patch;
  }
  return whole;
}

void give_up(Task& task, WorkFate fate) {
  if (!is_finished(task.status)) {
    cancel(task, wall_now());
  }
  task.stage = Stage::agent;
  task.landing.fate = fate;
  task.landing.drop_errand();
}

}  // namespace cmdq::landing
