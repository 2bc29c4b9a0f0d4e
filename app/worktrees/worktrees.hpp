#pragma once

#include "app/context.hpp"
#include "core/worktrees/offer.hpp"

// Showing and merging a task's work.
namespace cmdq::app {

struct TaskDiff {
  TaskId task{};
  worktrees::Offer offer;
  std::vector<Message> caveats;  // What a person who reads the diff should know.
};
// In a worktree, what a merge into that branch, or else its target, would land.
TaskDiff diff_task(Context& context, TaskId id, const std::optional<std::string>& into);

struct Merge {
  TaskId task{};
  worktrees::Offer offer;
  worktrees::Merged merged;

  Message outcome() const;
};
Merge merge_task(Context& context, TaskId id, worktrees::MergeOptions options);

}  // namespace cmdq::app
