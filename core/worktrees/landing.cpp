#include "core/worktrees/landing.hpp"

#include <unistd.h>

#include <algorithm>

#include "core/git/checkouts.hpp"
#include "core/git/commits.hpp"
#include "core/os/lock.hpp"
#include "core/queue/edits.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/position.hpp"
#include "core/worktrees/steps.hpp"

namespace cmdq::worktrees {
namespace {

namespace fs = std::filesystem;

// Otherwise a person has accepted it or taken it over, and its work has not been committed.
bool is_done_by_its_runs(const Task& task) {
  return task.status == Status::done && task.reason.empty() && !task.handed_off;
}

IsWanted wanted_with(const Workspace& workspace, const Task& named) {
  return [&workspace, id = named.id](const WorktreeStep& step) {
    const auto status = workspace.store().status_of(step.task.value_or(TaskId{}));
    return status && (step.is_finished || status == Status::done || step.task == id);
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

struct Preview {
  Work work;
  std::optional<std::string> into;
  std::optional<Commit> latest;  // Unset if the files on disk are not the named task's to judge.
  Message trouble;
};

Preview preview(const Workspace& workspace, const Task& task, const MergeOptions& options) {
  if (workspace.tree().base.empty()) {
    refuse(task, message("no_worktree_yet", "it has no worktree yet, and so has changed nothing."));
  }
  Preview seen{.into = options.into ? options.into : workspace.target()};
  std::vector<WorktreeStep> steps = workspace.steps();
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

void check_checkout_is_quiet(const Workspace& workspace, const std::string& branch) {
  for (const git::Checkout& checkout : git::checkouts_of(workspace.repository())) {
    if (checkout.branch != branch || !fs::exists(checkout.root / ".git")) {
      continue;
    }
    for (const Run& run : workspace.store().active_runs()) {
      if (git::enclosing_repository(run.path) == checkout.root) {
        throw Refusal(message("task_in_checkout", "{} is running in {}. Merge when it has ended.",
                              label(run.task), checkout.root.string()));
      }
    }
    const git::Git git = workspace.repository().in(checkout.root);
    if (!git.run({"status", "--porcelain", "--untracked-files=no"}).empty()) {
      throw Refusal(message("uncommitted_changes",
                            "{} has uncommitted changes. Commit or stash them first.",
                            checkout.root.string()));
    }
  }
}

// The commit that the target is to move to. Its files are the target's with the diff applied.
Commit commit_that_lands(const Workspace& workspace, const Task& task, const Work& work,
                         const std::string& into, const Commit& target) {
  const git::Git& git = workspace.repository();
  const std::string& branch = workspace.tree().branch;
  const std::string commit_text = "Merge " + branch + ": " + text::opening_line(task.prompt, 50);
  try {
    if (!work.has_only_own_commits) {
      return git::replay(git, work.from, work.tip, target, commit_text);
    }
    const git::Tree result = git::apply_change(git, work.from, work.tip, target);
    return git.is_ancestor(target, work.tip) && result == git::tree_of(git, work.tip)
               ? work.tip
               : git::make_commit(git, result, {target, work.tip}, commit_text);
  } catch (const git::Conflict& conflict) {
    std::vector<Message> advice;
    if (workspace.target() == into) {
      advice.push_back(
          message("agent_resolves",
                  "`cmdq reply {} 'Merge {} into your branch'` has its agent resolve that.",
                  number(task.id), into));
    }
    if (advice.empty() || (work.has_only_own_commits && git.tip_of(branch) == work.tip)) {
      advice.push_back(
          message("you_resolve", "`git merge {}` on {} lets you do so.", branch, into));
    }
    throw Refusal(message("merge_conflict", "{} conflicts with {} in {}. {}", branch, into,
                          conflict.what(), joined(advice, " ")));
  }
}

// While it exists, any later command of this queue knows to look at the repository.
class NoteOfMerge {
 public:
  NoteOfMerge(const os::Paths& paths, const std::string& repository)
      : file_(paths.merges_under_way() / std::to_string(::getpid())) {
    os::make_private_directory(file_.parent_path());
    lock_ = os::lock_file(file_);
    os::write_all(lock_.get(), repository, file_);
  }
  NoteOfMerge(const NoteOfMerge&) = delete;
  NoteOfMerge& operator=(const NoteOfMerge&) = delete;
  ~NoteOfMerge() { ::unlink(file_.c_str()); }

 private:
  os::Path file_;
  os::Fd lock_;
};

Merged land(Workspace& workspace, const Task& task, const MergeOptions& options) {
  const git::Git& git = workspace.repository();
  const auto into = options.into ? options.into : workspace.target();
  const Commit target = require_tip(workspace, task, into);
  // From now on its agent may merge that branch in, to resolve a conflict.
  if (const auto& usual = workspace.tree().target; options.into && !(usual && git.tip_of(*usual))) {
    workspace.update([&](Worktree& tree) { tree.target = options.into; });
  }
  Merged merged{.branch = workspace.tree().branch, .into = into.value_or("")};

  if (const auto take = share_of_latest(workspace, task, options.is_forced)) {
    bring_work_back(workspace);
    record_step(workspace, latest_step(workspace, task, *take));
  }
  std::vector<WorktreeStep> steps = workspace.steps();
  const Work work = work_of(workspace, steps, wanted_with(workspace, task), target);
  if (work.is_in_branch) {
    return merged;
  }
  if (options.shown && options.shown != git::tree_of(git, work.tip)) {
    throw Refusal(
        message("work_changed", "the work on {} has changed meanwhile. Try again.", merged.branch));
  }
  check_checkout_is_quiet(workspace, merged.into);
  const Commit landing = commit_that_lands(workspace, task, work, merged.into, target);
  // Recorded first, since it counts only once the target has that commit.
  for (const std::size_t index : work.steps) {
    steps[index].landed_as = landing;
  }
  workspace.save(std::move(steps));

  const NoteOfMerge note(workspace.paths(), workspace.tree().repository);
  workspace.lock().move_branch(merged.into, target, landing);
  merged.commits =
      git::commits_up_to(git, work.has_only_own_commits ? work.tip : landing, {target}).size();
  return merged;
}

}  // namespace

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

bool awaits_merging(store::Store& store, const os::Paths& paths, const Task& task) {
  const Workspace workspace(store, paths, worktree_of(task), Access::look);
  return !preview(workspace, task, {}).work.is_in_branch;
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
  if (task.status != Status::done && !options.is_forced) {
    refuse(task, message("merge_needs_force",
                         "its work may be unfinished. `cmdq diff {}` shows it, and `cmdq merge {} "
                         "--force` takes it as it is.",
                         number(task.id), number(task.id)));
  }
}

Merged merge(store::Store& store, const os::Paths& paths, TaskId id, const MergeOptions& options) {
  try {
    Workspace workspace(store, paths, worktree_of(store.task(id)), Access::change);
    // The task may have moved on while this waited for the lock.
    const Task task = store.task(id);
    check_mergeable(task, options);
    return land(workspace, task, options);
  } catch (const Trouble& trouble) {
    throw Refusal(message("not_merged", "{} was not merged: {}", label(id), trouble.why()));
  } catch (const std::runtime_error& error) {
    throw Refusal(
        joined({why(error).as_sentence(), message("nothing_merged", "Nothing was merged.")}, " "));
  }
}

std::vector<os::Path> undo_interrupted_merges(const os::Paths& paths) {
  std::vector<os::Path> restored;
  std::error_code none;
  for (const auto& note : fs::directory_iterator(paths.merges_under_way(), none)) {
    const os::Fd lock = os::try_lock_file(note);
    const std::string repository = lock ? os::read_up_to(lock.get(), 65536) : "";
    if (const auto root = !repository.empty() && fs::exists(repository + "/.git")
                              ? git::settle_moves_in(repository)
                              : std::nullopt) {
      restored.push_back(*root);
    }
    if (lock) {
      fs::remove(note);
    }
  }
  return restored;
}

}  // namespace cmdq::worktrees
