#include "cli/worktrees.hpp"

#include "cli/terminal.hpp"
#include "core/git/task_worktree.hpp"
#include "core/git/worktrees.hpp"
#include "core/live/sessions.hpp"
#include "core/queue/edits.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

void move_alone(Context& context, Task& task, const std::string& path) {
  if (task.targets_session) {
    throw std::invalid_argument("a session stays in its own directory. Leave out --worktree.");
  }
  if (context.store().chain_of(task.id).size() > 1) {
    throw std::invalid_argument(
        "the steps of a chain share one worktree or none. Give --worktree to its first step when "
        "you add that.");
  }
  move_to(task,
          {.agent = task.conversation.agent, .account = task.conversation.account, .path = path});
}

bool has_session_in(Context& context, const Worktree& tree) {
  const auto is_inside = [&](const std::string& path) {
    return (path + '/').starts_with(tree.root + '/');
  };
  return std::ranges::any_of(
             context.store().terminals(),
             [&](const Terminal& terminal) { return is_inside(terminal.conversation.path); }) ||
         std::ranges::any_of(live::settle_sessions(live::read_board(context.paths()), now()),
                             [&](const live::Session& session) {
                               return session.state != board::SessionState::ended &&
                                      is_inside(session.path);
                             });
}

}  // namespace

void put_in_worktree(Context& context, Task& task) {
  if (const std::string& path = task.conversation.path; !task_worktree_at(path)) {
    git::require_repository(path);
    move_alone(context, task,
               git::plan_task_worktree(context.paths(), path, number(task.id)).directory);
  }
}

void take_out_of_worktree(Context& context, Task& task) {
  if (const auto tree = task_worktree_at(task.conversation.path)) {
    if (std::filesystem::exists(tree->root)) {
      refuse(task, "it has begun in its worktree, and stays there. Add another task.");
    }
    move_alone(context, task, tree->project);
  }
}

std::optional<std::string> work_at_risk(const Task& task) {
  const auto tree = task_worktree_at(task.conversation.path);
  if (!tree) {
    return std::nullopt;
  }
  const auto by_hand = [&](const std::string& what, const std::string& name) {
    return what + " in " + tree->root + '/' + text::one_line(name) + ". Move that to keep it";
  };
  if (git::has_unmerged_work(*tree)) {
    const auto uncommitted = git::uncommitted_files(*tree);
    for (const std::string& name : uncommitted) {
      if (name.ends_with('/')) {
        return by_hand("unmerged work, in a repository of its own,", name);
      }
    }
    return "unmerged work on " + tree->branch + ". " +
           command_for("merge", task, uncommitted.empty() ? "" : " --force") + " brings it in";
  }
  // Beside other changes, ignored files are taken for what a build leaves.
  if (const auto ignored = task.footprint == Footprint::none ? git::ignored_output(*tree)
                                                             : std::vector<std::string>();
      !ignored.empty()) {
    return by_hand("only output that git ignores,", ignored.front());
  }
  return std::nullopt;
}

void remove_unused_worktrees(Context& context, const store::Leftovers& leftovers, bool is_forced) {
  for (const std::string& path : leftovers.paths) {
    const auto tree = task_worktree_at(path);
    if (!tree || !context.store().tasks_in(*tree).empty()) {
      continue;
    }
    if (has_session_in(context, *tree)) {
      note("kept " + tree->branch + ", since a session is open in " + tree->root);
    } else if (!is_forced && git::has_unmerged_work(*tree)) {
      note("kept " + tree->branch + ", which has unmerged work in " + tree->root);
    } else {
      git::remove_worktree(*tree);
    }
  }
}

}  // namespace cmdq::cli
