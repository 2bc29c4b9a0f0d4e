#pragma once

#include "core/landing/tidying.hpp"

// Finding out what the person has done with git.
namespace cmdq::landing {

// Finds the work that has been merged by hand, and tidies after it. Work that a reset has taken off
// its branch is made ready again. It asks git twice for each repository, and more only where a
// branch or a task has changed. It never waits for a lock.
void catch_up(store::Store& store, const os::Paths& paths, const Tidying& tidying);
// Keeps that from removing the worktree until something changes.
void take_as_seen(store::Store& store, WorktreeId id);

}  // namespace cmdq::landing
