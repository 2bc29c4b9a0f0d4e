#include "core/worktrees/position.hpp"

#include <algorithm>
#include <set>

#include "core/git/checkouts.hpp"
#include "core/git/commits.hpp"
#include "core/git/reflog.hpp"
#include "core/worktrees/leavings.hpp"

namespace cmdq::worktrees {
namespace {

std::set<Commit> commits_made_in(const Workspace& workspace) {
  return workspace.has_folder() ? git::commits_made_in(git::moves_of(workspace.checkout(), "HEAD"))
                                : std::set<Commit>();
}

// An agent may also have deleted or renamed the branch.
Commit tip_of_branch(const Workspace& workspace) {
  return workspace.repository()
      .tip_of(workspace.tree().branch)
      .value_or(workspace.next_step().start);
}

bool has_uncommitted_work(const Workspace& workspace, const Commit& head) {
  const Survey survey(workspace.checkout(), head);
  const Leavings leavings(workspace.tree().root);
  const auto is_work = [&](const std::string& name) { return !leavings.has(name); };
  return std::ranges::any_of(survey.changed, is_work) ||
         std::ranges::any_of(survey.untracked, is_work);
}

}  // namespace

Commit find_work(const Workspace& workspace) {
  const std::string& own_branch = workspace.tree().branch;
  Commit tip = tip_of_branch(workspace);
  if (!workspace.has_folder()) {
    return tip;
  }
  const git::Git& git = workspace.checkout();
  if (const auto operation = git::unfinished_operation(git)) {
    throw Trouble(message("worktree_mid_operation", "its worktree was left in the middle of {}.",
                          phrase(operation->name)));
  }
  const auto branch = git.current_branch();
  if (branch == own_branch) {
    return tip;
  }
  const auto head = git.commit_named("HEAD");
  if (head == tip) {
    return tip;
  }
  const bool is_on_target = branch && branch == workspace.target();
  if (head && !is_on_target && git.is_ancestor(tip, *head) &&
      !source_of_foreign_commits(workspace, *head)) {
    return *head;
  }
  // It has only gone to look at something, and all that it has made is on its branch.
  if (head && !has_uncommitted_work(workspace, *head) &&
      (git.is_ancestor(*head, tip) || !commits_made_in(workspace).contains(*head))) {
    return tip;
  }
  throw Trouble(message(
      "worktree_elsewhere", "its worktree was left on {}, with work that does not go on from {}.",
      branch ? message("the_branch", "the branch {}", *branch) : message("no_branch", "no branch"),
      own_branch));
}

void bring_work_back(const Workspace& workspace) {
  const Commit work = find_work(workspace);
  const git::Git& git = workspace.has_folder() ? workspace.checkout() : workspace.repository();
  const std::string& branch = workspace.tree().branch;
  git::clear_unused_lock(git.own_file(git::ref_of(branch) + ".lock"));
  const auto tip = git.tip_of(branch);
  if (!workspace.has_folder()) {
    if (!tip) {
      git.run({"update-ref", git::ref_of(branch), work, ""});
    }
    return;
  }
  git::clear_unused_lock(git.own_file("index.lock"));
  git::clear_unused_lock(git.own_file("HEAD.lock"));
  if (git.current_branch() == branch) {
    return;
  }
  for (const git::Checkout& other : git::checkouts_of(git)) {
    if (other.branch == branch && other.root != workspace.tree().root) {
      throw Trouble(message("branch_checked_out_elsewhere",
                            "its worktree has left {}, which is now checked out in {}.", branch,
                            other.root.string()));
    }
  }
  if (tip != work) {
    git.run({"update-ref", git::ref_of(branch), work, tip.value_or("")});
  }
  if (!is_checked_out(workspace, work)) {
    git.attempt({"update-index", "-q", "--refresh"});
    git.run({"read-tree", "-m", "-u", "HEAD", work});
  }
  git.run(
      {"symbolic-ref", "-m", "checkout: moving back to " + branch, "HEAD", git::ref_of(branch)});
}

bool is_checked_out(const Workspace& workspace, const Commit& commit) {
  return workspace.has_folder() && workspace.checkout().commit_named("HEAD") == commit;
}

std::optional<std::string> source_of_foreign_commits(const Workspace& workspace,
                                                     const Commit& tip) {
  const git::Git& git = workspace.repository();
  Words known = workspace.target_tips();
  known.push_back(workspace.next_step().start);
  const Words commits = git::commits_up_to(git, tip, known);
  const std::set<Commit> made_here =
      commits.empty() ? std::set<Commit>() : commits_made_in(workspace);
  for (const Commit& commit : commits) {
    if (made_here.contains(commit)) {
      continue;
    }
    for (const std::string& ref :
         git.list({"for-each-ref", "--format=%(refname:lstrip=2)", "--contains", commit,
                   "refs/heads", "refs/remotes", "refs/tags"},
                  '\n')) {
      if (ref != workspace.tree().branch && !ref.ends_with('/' + workspace.tree().branch)) {
        return ref;
      }
    }
  }
  return std::nullopt;
}

}  // namespace cmdq::worktrees
