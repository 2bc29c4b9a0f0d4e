#include "core/worktrees/position.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "core/git/checkouts.hpp"
#include "core/git/commits.hpp"
#include "core/os/line_reader.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/leavings.hpp"

namespace cmdq::worktrees {
namespace {

namespace fs = std::filesystem;

struct HeadMove {
  Commit to;
  std::string how;  // As in "commit: Fix the cart".
};

// From the worktree's own reflog, the latest first.
std::vector<HeadMove> moves_of_head(const Workspace& workspace) {
  std::vector<HeadMove> moves;
  const std::string log = workspace.has_folder()
                              ? workspace.checkout()
                                    .attempt({"log", "--walk-reflogs", "--no-show-signature",
                                              "--format=%H %gs", "HEAD", "--"})
                                    .out
                              : "";
  for (const std::string& line : text::split(log, '\n')) {
    const std::size_t space = line.find(' ');
    moves.push_back({line.substr(0, space), line.substr(space + 1)});
  }
  return moves;
}

bool made_a_commit(const HeadMove& move) {
  const std::string action = move.how.substr(0, move.how.find(':'));
  const std::string detail = move.how.substr(std::min(action.size() + 2, move.how.size()));
  if (action.starts_with("commit") || action == "am" || action == "revert") {
    return true;
  }
  if (action == "cherry-pick" || text::contains(action, "rebase")) {
    return detail != "fast-forward" && !action.ends_with("(start)") &&
           !action.ends_with("(finish)") && !action.ends_with("(abort)") &&
           !action.ends_with("(reset)");
  }
  return detail.starts_with("Merge made by");
}

std::set<Commit> commits_made_in(const std::vector<HeadMove>& moves) {
  std::set<Commit> made;
  for (const HeadMove& move : moves) {
    if (made_a_commit(move)) {
      made.insert(move.to);
    }
  }
  return made;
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

// Whether the text has a path with that name in it, and not only a longer name.
bool has_folder_named(std::string_view text, const std::string& name) {
  const std::string part = '/' + name;
  for (std::size_t at = text.find(part); at != std::string_view::npos;
       at = text.find(part, at + 1)) {
    const std::string_view next = text.substr(at + part.size(), 1);
    if (next.empty() || (std::isalnum(static_cast<unsigned char>(next.front())) == 0 &&
                         next != "-" && next != "_")) {
      return true;
    }
  }
  return false;
}

bool agent_has_named(const Workspace& workspace, const Task& task, const std::string& folder) {
  bool is_named = false;
  for (const store::PastRun& run : workspace.store().runs_of(task.id)) {
    os::LineReader log(workspace.paths().run(number(run.id)).log);
    while (run.stage == Stage::agent && !is_named && log.read_some([&](std::string_view line) {
      is_named = is_named || has_folder_named(line, folder);
    })) {
    }
  }
  return is_named;
}

// The person may make a worktree of their own while a task runs, so a new one outside the task's
// folder is the agent's only if its log speaks of it.
bool is_the_agents(const Workspace& workspace, const Task& task, const os::Path& root) {
  if (is_within(root.native(), workspace.tree().root)) {
    return true;
  }
  // Git writes this file once, when it makes the worktree.
  const auto age = fs::file_time_type::clock::now() - fs::last_write_time(root / ".git");
  const auto made_at = std::chrono::system_clock::now() - age;
  return !workspace.store().worktree_at(root) && fs::is_regular_file(root / ".git") &&
         made_at >= task.started_at && agent_has_named(workspace, task, root.filename());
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
    throw Trouble("its worktree was left in the middle of " + operation->name + '.');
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
      (git.is_ancestor(*head, tip) || !commits_made_in(moves_of_head(workspace)).contains(*head))) {
    return tip;
  }
  throw Trouble("its worktree was left on " + (branch ? "the branch " + *branch : "no branch") +
                ", with work that does not go on from " + own_branch + '.');
}

void bring_work_back(const Workspace& workspace) {
  const Commit work = find_work(workspace);
  const git::Git& git = workspace.has_folder() ? workspace.checkout() : workspace.repository();
  const std::string& branch = workspace.tree().branch;
  git::clear_stale_lock(git.own_file(git::ref_of(branch) + ".lock"));
  const auto tip = git.tip_of(branch);
  if (!workspace.has_folder()) {
    if (!tip) {
      git.run({"update-ref", git::ref_of(branch), work, ""});
    }
    return;
  }
  git::clear_stale_lock(git.own_file("index.lock"));
  git::clear_stale_lock(git.own_file("HEAD.lock"));
  if (git.current_branch() == branch) {
    return;
  }
  for (const git::Checkout& other : git::checkouts_of(git)) {
    if (other.branch == branch && other.root != workspace.tree().root) {
      throw Trouble("its worktree has left " + branch + ", which is now checked out in " +
                    other.root.string() + '.');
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
  Words known{workspace.next_step().start};
  if (const auto target = workspace.target(); target && git.tip_of(*target)) {
    known.push_back(git::ref_of(*target));
  }
  const Words commits = git::commits_up_to(git, tip, known);
  const std::set<Commit> made_here =
      commits.empty() ? std::set<Commit>() : commits_made_in(moves_of_head(workspace));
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

Words work_put_aside(const Workspace& workspace, const Commit& tip) {
  const git::Git& git = workspace.repository();
  Words aside;
  const std::string on_branch = "on " + text::lower(workspace.tree().branch) + ':';
  for (const std::string& line :
       text::split(git.attempt({"log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs",
                                "refs/stash", "--"})
                       .out,
                   '\n')) {
    const Commit stash = line.substr(0, line.find(' '));
    if (text::contains(text::lower(line), on_branch) &&
        git.is_ancestor(workspace.next_step().start, stash)) {
      aside.push_back("the stash " + stash.substr(0, 12));
    }
  }

  const std::vector<HeadMove> moves = moves_of_head(workspace);
  const std::set<Commit> made_here = commits_made_in(moves);
  std::set<Commit> seen;
  for (std::size_t at = 0; at + 1 < moves.size() && !moves[at].how.starts_with("cmdq"); ++at) {
    const Commit& left = moves[at + 1].to;
    if (!moves[at].how.starts_with("checkout:") || !made_here.contains(left) ||
        !seen.insert(left).second) {
      continue;
    }
    const auto base = git::merge_base(git, left, tip);
    if (!base || !git::has_taken_in(git, tip, *base, *base, left)) {
      aside.push_back("the commit " + left.substr(0, 12));
    }
  }
  return aside;
}

void check_for_work_elsewhere(const Workspace& workspace, const Task& task, const Commit& tip) {
  const git::Git& git = workspace.repository();
  for (const git::Checkout& other : git::checkouts_of(git)) {
    if (other.root == workspace.tree().root || !fs::exists(other.root / ".git") ||
        !is_the_agents(workspace, task, other.root)) {
      continue;
    }
    const Survey survey(git.in(other.root), other.head);
    const auto base = git::merge_base(git, other.head, tip);
    const bool has_own_commits = !git.list({"rev-list", "--max-count=1", other.head, "--not",
                                            "--exclude=" + other.branch.value_or("HEAD"),
                                            "--branches", "--remotes", "--tags", "--"},
                                           '\n')
                                      .empty();
    const auto is_only_there = [&](const std::string& name) {
      const auto content = [&](const os::Path& root) {
        return fs::is_regular_file(root / name)
                   ? os::read_file(root / name, git::Git::max_output_bytes)
                   : std::nullopt;
      };
      return content(other.root) != content(workspace.tree().root);
    };
    if (std::ranges::any_of(survey.changed, is_only_there) ||
        std::ranges::any_of(survey.untracked, is_only_there) ||
        (has_own_commits && !(base && git::has_taken_in(git, tip, *base, *base, other.head)))) {
      throw Trouble("its agent made a worktree of its own, and left work in " +
                    other.root.string() + '.');
    }
  }
}

}  // namespace cmdq::worktrees
