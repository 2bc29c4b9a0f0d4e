#include "core/engine/task_changes.hpp"

#include "core/git/run_trees.hpp"
#include "core/language/refusal.hpp"
#include "core/modes/modes.hpp"
#include "core/queue/edits.hpp"

namespace cmdq::engine {

TaskChange change_of(store::Store& store, const os::Paths& paths, const Task& task,
                     WallTime since) {
  const std::string& path = task.conversation.path;
  if (task.runs == 0) {
    refuse(task, message("not_run_yet", "it has not run yet, and so has changed nothing."));
  }
  // The repository has what the snapshots of a worktree need, even once that is gone.
  const auto root =
      git::repository_of(std::filesystem::exists(path) ? path : task.conversation.project());
  if (!root) {
    throw Refusal(message("no_git_for_diff",
                          "{} is not in a git repository, so cmdq cannot tell what {} changed.",
                          path, label(task.id)));
  }

  std::vector<git::Change> changes;
  for (const store::PastRun& run : store.runs_of(task.id)) {
    if (const auto trees = git::read_trees(paths.run(number(run.id)).trees);
        trees && run.started_at >= since) {
      // A run that died with its keeper reaches up to the next.
      if (!changes.empty() && changes.back().after.empty()) {
        changes.back().after = trees->after;
      } else {
        changes.push_back(*trees);
      }
    }
  }
  if (changes.empty()) {
    throw Refusal(message(
        "no_snapshot",
        "there is no snapshot of {}: it has been deleted with its logs, or git could not take one.",
        label(task.id)));
  }

  git::Snapshots snapshots(paths, *root, std::chrono::minutes(1));
  if (changes.back().after.empty()) {
    changes.back().after = snapshots.take();
  }
  git::Change whole = changes.front();
  for (std::size_t index = 1; index < changes.size(); ++index) {
    whole = snapshots.join(whole, changes[index]);
  }
  return {*root, whole, git::compare(snapshots.git(), whole)};
}

void delete_unused_snapshots(store::Store& store, const os::Paths& paths) {
  git::delete_snapshots_except(paths, [&] {
    git::Words trees;
    for (const RunId run : store.all_run_ids()) {
      if (const auto change = git::read_trees(paths.run(number(run)).trees)) {
        trees.insert(trees.end(), {change->before, change->after});
      }
    }
    for (const inbox::Card& card : store.cards_of_sessions()) {
      const inbox::Content content = store.content_of(card);
      if (const auto* review = std::get_if<inbox::Changes>(&content)) {
        trees.insert(trees.end(), {review->before, review->after});
      }
    }
    std::ranges::move(modes::snapshots_of_turns(paths), std::back_inserter(trees));
    return trees;
  });
}

}  // namespace cmdq::engine
