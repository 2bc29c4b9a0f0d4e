#include "core/landing/catching_up.hpp"

#include <algorithm>
#include <map>

#include "core/git/commits.hpp"
#include "core/landing/records.hpp"
#include "core/landing/taking_back.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/offering.hpp"

namespace cmdq::landing {
namespace {

using worktrees::Access;
using worktrees::Workspace;

// "NAME ID" for each branch, with a star before the one that is checked out.
Words branches_of(const std::string& repository) {
  return git::Git(repository)
      .list({"for-each-ref", "--format=%(HEAD)%(refname) %(objectname)", "refs/heads"}, '\n');
}

std::string fingerprint_of(const Worktree& tree, const std::vector<Task>& tasks,
                           const Words& branches) {
  std::string state;
  for (const std::string& line : branches) {
    const auto is_of = [&](const std::string& name) {
      return line.substr(1).starts_with(git::ref_of(name) + ' ');
    };
    if (is_of(tree.branch) || (tree.target ? is_of(*tree.target) : line.starts_with('*'))) {
      state += line.substr(1);
    }
  }
  for (const Task& task : tasks) {
    state += std::string(name_of(task.status)) + std::to_string(task.runs);
  }
  return std::to_string(std::hash<std::string>()(state));
}

void note_seen(store::Store& store, WorktreeId id, const std::string& fingerprint) {
  auto transaction = store.write();
  if (auto tree = store.find_worktree(id)) {
    tree->seen = fingerprint;
    store.save(*tree);
  }
  transaction.commit();
}

// False if it would have had to wait for the repository.
bool look_for_landing(store::Store& store, const os::Paths& paths, const Task& task) {
  const WorktreeId id = worktrees::worktree_of(task);
  {
    const Workspace workspace(store, paths, id, Access::look);
    const worktrees::Preview seen = worktrees::preview(workspace, task, {});
    const bool has_steps = !steps_of(seen.steps, task.id).empty();
    if (!seen.trouble.empty() || !has_all_of(seen.work, seen.steps, task.id) ||
        (!has_steps &&
         (task.status != Status::done || task.landing.fate == WorkFate::nothing_to_land))) {
      return true;
    }
    if (!git::RepositoryLock::is_free(workspace.repository())) {
      return false;
    }
  }
  Workspace workspace(store, paths, id, Access::change);
  const auto branch = workspace.target();
  const Commit tip = worktrees::require_tip(workspace, task, branch);
  if (const Task current = store.task(task.id); may_have_landed(current)) {
    record_what_has_landed(workspace, worktrees::gather(workspace, current, {}, tip),
                           {branch.value_or(""), tip});
  }
  return true;
}

// Where its work may be now that its merge is not on its branch: there in another form or, if that
// branch is gone, on one that it was merged into.
Words likely_branches(const git::Git& git, const Task& task) {
  if (git.tip_of(task.landing.branch)) {
    return {task.landing.branch};
  }
  Words branches = text::split(git.attempt({"for-each-ref", "--format=%(refname:lstrip=2)",
                                            "--contains", task.landing.commit, "refs/heads"})
                                   .out,
                               '\n');
  std::erase_if(branches, [](const std::string& name) { return name.starts_with("cmdq/"); });
  if (const auto current = git.current_branch()) {
    branches.insert(branches.begin(), *current);
  }
  return branches;
}

void follow_rewritten_revert(store::Store& store, const git::Git& git, const Task& task) {
  const auto tip = git.tip_of(task.landing.branch);
  const bool is_back = tip && std::ranges::all_of(task.landing.patches, [&](const Patch& patch) {
                         return git::has_change(git, *tip, patch.before, patch.after);
                       });
  store.change_task(task.id, [&](Task& stored) {
    stored.landing.reverted_by.clear();
    stored.landing.fate = is_back ? WorkFate::merged : WorkFate::undone;
  });
}

void follow_rewritten_merge(store::Store& store, const os::Paths& paths, const git::Git& git,
                            const Task& task) {
  for (const std::string& branch : likely_branches(git, task)) {
    if (is_on(git, task, branch)) {
      const Commit tip = git.tip_of(branch).value_or("");
      const Patch& last = task.landing.patches.back();
      const Commit commit =
          git.is_ancestor(task.landing.commit, tip)
              ? task.landing.commit
              : git::commit_that_made(git, tip, {last.before}, last.before, last.after)
                    .value_or(tip);
      store.change_task(task.id, [&](Task& stored) {
        stored.landing.branch = branch;
        stored.landing.commit = commit;
      });
      return;
    }
  }
  // A branch that was deleted after it had been pushed has not taken the work with it.
  if (!git.tip_of(task.landing.branch) &&
      !git.run({"for-each-ref", "--count=1", "--contains", task.landing.commit, "refs/remotes"})
           .empty()) {
    return;
  }
  const WorktreeId tree = worktrees::worktree_of(task);
  if (steps_of(store.steps_of(tree), task.id).empty()) {
    restore(store, paths, task.id);
    return;
  }
  store.change_task(task.id, [](Task& stored) {
    stored.landing.fate = WorkFate::open;
    stored.landing.patches.clear();
  });
}

void notice_resets(store::Store& store, const os::Paths& paths) {
  constexpr std::size_t most_watched = 500;
  for (const auto& [place, merges] : store.merge_commits(most_watched)) {
    const auto& [repository, branch] = place;
    const git::Git git(repository);
    std::string commits = '^' + git::ref_of(branch) + '\n';
    for (const auto& [commit, task] : merges) {
      commits += commit + '\n';
    }
    const Words astray =
        std::filesystem::exists(repository)
            ? text::split(
                  git.attempt({"rev-list", "--ignore-missing", "--stdin", "--"}, commits).out, '\n')
            : Words();
    for (const auto& [commit, task] : merges) {
      try {
        if (std::ranges::count(astray, commit) > 0 && git::RepositoryLock::is_free(git)) {
          const Task stored = store.task(task);
          stored.landing.fate == WorkFate::undone
              ? follow_rewritten_revert(store, git, stored)
              : follow_rewritten_merge(store, paths, git, stored);
        }
      } catch (const std::exception&) {
        continue;  // It has been deleted meanwhile, or its worktree is in use.
      }
    }
  }
}

}  // namespace

void catch_up(store::Store& store, const os::Paths& paths, const Tidying& tidying) {
  notice_resets(store, paths);
  std::map<std::string, Words> branches;
  for (const Worktree& tree : store.task_worktrees_on_disk()) {
    const std::vector<Task> tasks = store.tasks_in(tree.id);
    if ((std::ranges::none_of(tasks, may_have_landed) && !is_spent(tree, tasks)) ||
        !worktrees::is_own(tree, paths) || !worktrees::has_repository(tree)) {
      continue;
    }
    try {
      if (!branches.contains(tree.repository)) {
        branches[tree.repository] = branches_of(tree.repository);
      }
      const std::string state = fingerprint_of(tree, tasks, branches[tree.repository]);
      if (state == tree.seen) {
        continue;
      }
      note_seen(store, tree.id,
                state);  // First, so that a failure is not met again by each command.
      const bool has_looked = std::ranges::all_of(tasks, [&](const Task& task) {
        return !may_have_landed(task) || look_for_landing(store, paths, task);
      });
      const bool is_due = is_spent(tree, store.tasks_in(tree.id));
      if (!has_looked || (is_due && (is_in_use(store, paths, tree, tidying) ||
                                     !git::RepositoryLock::is_free(git::Git(tree.repository))))) {
        note_seen(store, tree.id, "");
      } else if (is_due) {
        tidy(store, paths, tree.id, tidying);
      }
    } catch (const std::runtime_error&) {
      continue;  // `diff` and `merge` say what is wrong with it.
    }
  }
}

void take_as_seen(store::Store& store, WorktreeId id) {
  if (const auto tree = store.find_worktree(id)) {
    note_seen(store, id, fingerprint_of(*tree, store.tasks_in(id), branches_of(tree->repository)));
  }
}

}  // namespace cmdq::landing
