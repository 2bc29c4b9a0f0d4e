#include "core/worktrees/adoption.hpp"

#include "core/git/commits.hpp"
#include "core/git/reflog.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/leavings.hpp"
#include "core/worktrees/steps.hpp"

namespace cmdq::worktrees {
namespace {

// Where the branch was created. Its reflog says so until git expires that, and otherwise it is the
// newest commit that it shares with the person's branches.
Commit base_of(const git::Git& git, const std::string& branch, const Commit& tip) {
  const std::vector<git::RefMove> log = git::moves_of(git, git::ref_of(branch));
  if (!log.empty() &&
      (log.back().how.starts_with("branch: Created from") || log.back().how == "cmdq: begin")) {
    return log.back().to;
  }
  const Words own = git.list(
      {"rev-list", "--first-parent", tip, "--not", "--exclude=cmdq/*", "--branches", "--"}, '\n');
  return own.empty() ? tip : git.commit_named(own.back() + '^').value_or(own.back());
}

// cmdq's own commits name their task. For an agent's the time must tell.
std::optional<TaskId> author_of(const Workspace& workspace, const Commit& commit) {
  const std::string about = workspace.repository().run(
      {"rev-list", "--max-count=1", "--no-commit-header", "--format=%ct%n%b", commit, "--"});
  constexpr std::string_view opening = "\nTask #";
  if (const std::size_t at = about.find(opening); at != std::string::npos) {
    const std::string rest = about.substr(at + opening.size());
    if (const auto id = text::parse_number<std::int64_t>(rest.substr(0, rest.find(" of cmdq")))) {
      return TaskId{*id};
    }
  }
  const WallTime made_at(
      Seconds(text::parse_number<std::int64_t>(about.substr(0, about.find('\n'))).value_or(0)));
  const auto task = workspace.store().task_at_work_in(workspace.tree(), made_at);
  return task ? task : workspace.tree().worker;
}

void read_steps(Workspace& workspace, const Commit& tip) {
  const Words commits = workspace.repository().list(
      {"rev-list", "--reverse", "--first-parent", tip, "--not", workspace.tree().base, "--"}, '\n');
  std::vector<std::optional<TaskId>> authors;
  for (const Commit& commit : commits) {
    authors.push_back(author_of(workspace, commit));
  }
  for (std::size_t index = 0; index < commits.size(); ++index) {
    if (index + 1 < commits.size() && authors[index + 1] == authors[index]) {
      continue;
    }
    WorktreeStep step = step_up_to(workspace, commits[index], "The work of a task of cmdq");
    // Task 0 never exists, so work that nobody owns is kept and never merged unasked.
    step.task = authors[index].value_or(TaskId{});
    if (step.end != step.start) {
      workspace.append(std::move(step));
    }
  }
  workspace.save(workspace.steps());
}

}  // namespace

void read_from_git(Workspace& workspace) {
  const git::Git& git = workspace.repository();
  const auto tip = git.tip_of(workspace.tree().branch);
  if (!tip && !workspace.has_folder()) {
    workspace.update([](Worktree& tree) { tree.state = WorktreeState::planned; });
    return;
  }
  const Commit last = tip ? *tip : workspace.checkout().run({"rev-parse", "--verify", "HEAD"});
  const Commit base = base_of(git, workspace.tree().branch, last);
  Leavings leavings(workspace.tree().root);
  const bool is_prepared =
      workspace.has_folder() && leavings.adopt_earlier_record(workspace.checkout(), base);
  workspace.update([&](Worktree& tree) { tree.base = base; });
  if (workspace.steps().empty()) {
    read_steps(workspace, last);
  }
  workspace.update([&](Worktree& tree) {
    tree.state = is_prepared ? WorktreeState::prepared : WorktreeState::unprepared;
  });
}

}  // namespace cmdq::worktrees
