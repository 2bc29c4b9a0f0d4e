#pragma once

#include "core/landing/gate.hpp"

// Clearing up a worktree whose work has left it.
namespace cmdq::landing {

struct Tidying {
  std::optional<TaskId> ending;  // Its run is the one that asks, and so does not count.
  os::Path in_use;               // The directory of the person who asks.
  std::function<void(const Message&)> notice;
};

// Whether a terminal or a person's own session is open in it.
bool has_session_in(store::Store& store, const os::Paths& paths, const Worktree& tree);

// That, or a run or the person who asks is there.
bool is_in_use(store::Store& store, const os::Paths& paths, const Worktree& tree,
               const Tidying& tidying);
// Whether some of its work has left it for good, and none waits to.
bool is_spent(const Worktree& tree, const std::vector<Task>& tasks);

// Removes a worktree whose work has all left it, under the rules for deletion. If a step is still
// to run there, it goes on from the target instead. A failure is only given notice of.
void tidy(store::Store& store, const os::Paths& paths, WorktreeId id, const Tidying& tidying);
// Removes it whatever it holds, by way of the trash. False if one of its tasks has become busy.
bool remove_now(store::Store& store, const os::Paths& paths, WorktreeId id, const Tidying& tidying);

}  // namespace cmdq::landing
