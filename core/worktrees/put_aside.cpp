#include "core/worktrees/put_aside.hpp"

#include <algorithm>
#include <cctype>

#include "core/git/commits.hpp"
#include "core/git/reflog.hpp"
#include "core/os/line_reader.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/position.hpp"
#include "core/worktrees/steps.hpp"
#include "core/worktrees/survey.hpp"

namespace cmdq::worktrees {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t digits_shown = 12;
constexpr std::string_view switching = "checkout: moving from ";

bool lacks(const git::Git& git, const Commit& tip, const Commit& commit) {
  const auto base = git::merge_base(git, commit, tip);
  return !base || (*base != commit && !git::has_taken_in(git, tip, {*base}, *base, commit));
}

// The tips from which steps have been made, or the next will be. A step lacks what the set-up put
// into those commits, and that is not work.
Words tips_taken(const Workspace& workspace) {
  Words tips{find_work(workspace)};
  const std::vector<git::RefMove> moves =
      git::moves_of(workspace.repository(), git::ref_of(workspace.tree().branch));
  for (std::size_t at = 0; at + 1 < moves.size(); ++at) {
    if (moves[at].how == recording_a_step) {
      tips.push_back(moves[at + 1].to);
    }
  }
  return tips;
}

// A stash names the branch that it was made on, and all worktrees share them.
std::vector<PutAside> stashes_of(const Workspace& workspace,
                                 const std::vector<git::RefMove>& moves) {
  const git::Git& git = workspace.repository();
  std::set<std::string> branches{workspace.tree().branch, "(no branch)"};
  std::set<Commit> visited;
  for (const git::RefMove& move : moves) {
    visited.insert(move.to);
    if (move.how.starts_with(switching)) {
      branches.insert(move.how.substr(move.how.rfind(' ') + 1));
    }
  }
  std::vector<PutAside> stashes;
  for (const git::RefMove& stash : git::moves_of(git, "refs/stash")) {
    const auto is_on = [&](const std::string& branch) {
      return stash.how.starts_with("WIP on " + branch + ':') ||
             stash.how.starts_with("On " + branch + ':');
    };
    if (std::ranges::any_of(branches, is_on) &&
        visited.contains(git::parents_of(git, stash.to).at(0))) {
      stashes.push_back({"the stash " + stash.to.substr(0, digits_shown), stash.to});
    }
  }
  return stashes;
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

std::vector<PutAside> work_put_aside(const Workspace& workspace, const Commit& tip) {
  const git::Git& git = workspace.repository();
  const std::vector<git::RefMove> moves = git::moves_of(workspace.checkout(), "HEAD");
  const std::set<Commit> made_here = git::commits_made_in(moves);
  std::vector<PutAside> aside = stashes_of(workspace, moves);

  std::set<Commit> seen;
  const auto is_left_behind = [&](const Commit& commit) {
    return made_here.contains(commit) && seen.insert(commit).second &&
           !git::commits_up_to(git, commit, tips_taken(workspace)).empty() &&
           lacks(git, tip, commit);
  };
  for (const std::string& line : git.list(
           {"for-each-ref", "--format=%(objectname) %(refname:lstrip=2)", "refs/heads"}, '\n')) {
    const Commit commit = line.substr(0, line.find(' '));
    const std::string branch = line.substr(commit.size() + 1);
    if (branch != workspace.tree().branch && branch != workspace.target() &&
        is_left_behind(commit)) {
      aside.push_back({"the branch " + branch, commit});
    }
  }
  // Git logs the commit in place of a branch's name when it leaves a detached HEAD.
  for (const git::RefMove& move : moves) {
    const Commit left =
        move.how.starts_with(switching) ? move.how.substr(switching.size(), tip.size()) : "";
    if (is_left_behind(left)) {
      aside.push_back({"the commit " + left.substr(0, digits_shown), left});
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
        (has_own_commits && lacks(git, tip, other.head))) {
      throw Trouble(message("agents_own_worktree",
                            "its agent made a worktree of its own, and left work in {}.",
                            other.root.string()));
    }
  }
}

}  // namespace cmdq::worktrees
