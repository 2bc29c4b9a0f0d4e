#include "cli/worktrees.hpp"

#include "cli/terminal.hpp"
#include "core/live/sessions.hpp"
#include "core/queue/edits.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/creation.hpp"
#include "core/worktrees/removal.hpp"
#include "core/worktrees/stages.hpp"

namespace cmdq::cli {
namespace {

void move_alone(Context& context, Task& task, const std::string& path,
                const std::optional<Worktree>& tree) {
  if (task.targets_session) {
    throw BadInput(
        message("session_stays", "a session stays in its own directory. Leave out --worktree."));
  }
  if (context.store().chain_of(task.id).size() > 1) {
    throw BadInput(message("chain_shares_worktree",
                           "the steps of a chain share one worktree or none. Give --worktree to "
                           "its first step when you add that."));
  }
  move_to(task, {.agent = task.conversation.agent,
                 .account = task.conversation.account,
                 .path = path,
                 .worktree = tree});
}

bool has_session_in(Context& context, const Worktree& tree) {
  const auto is_inside = [&](const std::string& path) { return is_within(path, tree.root); };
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
  // In a copy of a store, a task that has not begun can be given a worktree of this one's.
  if (const Worktree* tree = task.conversation.task_worktree();
      tree && tree->state == WorktreeState::planned && !worktrees::is_own(*tree, context.paths())) {
    take_out_of_worktree(context, task);
  }
  if (const std::string path = task.conversation.path; !task.conversation.task_worktree()) {
    const Worktree tree =
        worktrees::plan_task_worktree(context.store(), context.paths(), path, task.id);
    move_alone(context, task, tree.in_worktree(path), tree);
  }
}

void take_out_of_worktree(Context& context, Task& task) {
  if (const Worktree* tree = task.conversation.task_worktree()) {
    if (tree->state != WorktreeState::planned) {
      refuse(task, message("stays_in_worktree",
                           "it has begun in its worktree, and stays there. Add another task."));
    }
    const std::string project = task.conversation.project();
    move_alone(context, task, project, context.store().worktree_at(project));
  }
}

std::optional<Message> WorktreeCleanup::work_at_risk_in(const Worktree& tree) {
  if (!assessments_.contains(tree.id)) {
    assessments_[tree.id] = worktrees::assess(context_.store(), context_.paths(), tree);
  }
  return assessments_.at(tree.id).work_at_risk;
}

void WorktreeCleanup::doom_if_unused(WorktreeId id) {
  store::Store& store = context_.store();
  auto tree = store.find_worktree(id);
  affected_.insert(id);
  if (tree && store.tasks_in(id).empty()) {
    tree->is_doomed = !assessments_[id].is_locked && !has_session_in(context_, *tree);
    store.save(*tree);
  }
}

void WorktreeCleanup::carry_out() {
  for (const WorktreeId id : affected_) {
    const auto tree = context_.store().find_worktree(id);
    try {
      if (tree) {
        tidy(*tree);
      }
    } catch (const std::runtime_error& error) {
      note("kept " + tree->branch + " as it is, in " + tree->root + ": " + error.what());
    }
  }
}

void WorktreeCleanup::tidy(const Worktree& tree) {
  store::Store& store = context_.store();
  if (!store.tasks_in(tree.id).empty()) {
    worktrees::drop_deleted_work(store, context_.paths(), tree.id);
  } else if (tree.is_doomed) {
    worktrees::remove(store, context_.paths(), tree.id, [&](const worktrees::Trashed& trashed) {
      note("what only " + tree.branch + " had is in " + trashed.folder.string() + " for " +
           std::to_string(worktrees::time_in_trash.count()) +
           " days: " + text::one_line(text::some_of(trashed.names)));
      trashed_.push_back(trashed);
    });
  } else if (assessments_[tree.id].is_locked) {
    note("kept " + tree.branch + ", since " + tree.root +
         " is locked. After `git worktree unlock`, `cmdq clean` removes it.");
  } else {
    note("kept " + tree.branch + ", since a session is open in " + tree.root);
  }
}

}  // namespace cmdq::cli
