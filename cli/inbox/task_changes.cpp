#include "cli/inbox/task_changes.hpp"

#include "core/git/run_trees.hpp"
#include "core/queue/edits.hpp"

namespace cmdq::cli {

TaskChange change_of(Context& context, const Task& task, WallTime since) {
  const std::string& path = task.conversation.path;
  if (task.runs == 0) {
    refuse(task, "it has not run yet, and so has changed nothing.");
  }
  const auto root = git::repository_of(path);
  if (!root) {
    throw std::runtime_error(path + " is not in a git repository, so cmdq cannot tell what " +
                             label(task.id) + " changed.");
  }

  std::vector<git::Change> changes;
  for (const store::PastRun& run : context.store().runs_of(task.id)) {
    if (const auto trees = git::read_trees(context.paths().run(number(run.id)).trees);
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
    throw std::runtime_error("there is no snapshot of " + label(task.id) +
                             ": it has been deleted with its logs, or git could not take one.");
  }

  git::Snapshots snapshots(context.paths(), *root, Seconds(60));
  if (changes.back().after.empty()) {
    changes.back().after = snapshots.take();
  }
  git::Change whole = changes.front();
  for (std::size_t index = 1; index < changes.size(); ++index) {
    whole = snapshots.join(whole, changes[index]);
  }
  return {*root, whole};
}

}  // namespace cmdq::cli
