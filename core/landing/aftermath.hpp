#pragma once

#include "core/landing/gate.hpp"
#include "core/worktrees/work.hpp"

// Noting that work has landed, whoever has merged it, and clearing up after it.
namespace cmdq::landing {

// Marks the tasks of those steps, which that move has brought in.
void record_landing(worktrees::Workspace& workspace, const std::set<std::size_t>& steps,
                    const Move& move, Passage passage);

// The same for the steps that the branch turns out to have, at `at.from`. `work` is what it lacks.
void record_what_has_landed(worktrees::Workspace& workspace, const worktrees::Work& work,
                            const Move& at);

struct Tidying {
  std::optional<TaskId> ending;  // Its run is the one that asks, and so does not count.
  os::Path in_use;               // The directory of the person who asks.
  std::function<void(const Message&)> notice;
};

// Whether a terminal or a person's own session is open in it.
bool has_session_in(store::Store& store, const os::Paths& paths, const Worktree& tree);

// Removes a worktree whose work has all left it, under the rules for deletion. If a step is still
// to run there, it goes on from the target instead. A failure is only given notice of.
void tidy(store::Store& store, const os::Paths& paths, WorktreeId id, const Tidying& tidying);
// Removes it whatever it holds, by way of the trash. False if one of its tasks has become busy.
bool remove_now(store::Store& store, const os::Paths& paths, WorktreeId id, const Tidying& tidying);

// Finds the work that has been merged by hand, and tidies after it. It asks git once for each
// repository, and more only where a branch or a task has changed. It never waits for a lock.
void catch_up(store::Store& store, const os::Paths& paths, const Tidying& tidying);
// Keeps that from removing the worktree until something changes.
void take_as_seen(store::Store& store, WorktreeId id);

}  // namespace cmdq::landing
