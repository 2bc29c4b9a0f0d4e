#pragma once

#include "core/landing/gate.hpp"
#include "core/worktrees/work.hpp"

// Noting on tasks that their work has landed, whoever has merged it.
namespace cmdq::landing {

// Marks the tasks of those steps, which that move has brought in.
void record_landing(worktrees::Workspace& workspace, const std::set<std::size_t>& steps,
                    const Move& move, Passage passage);

// The same for the steps that the branch turns out to have, at `at.from`. `work` is what it lacks.
void record_what_has_landed(worktrees::Workspace& workspace, const worktrees::Work& work,
                            const Move& at);

// It has run, is at rest, and its work is not known to have gone anywhere.
bool may_have_landed(const Task& task);
// The places of its steps in the list, less those that are discarded.
std::set<std::size_t> steps_of(const std::vector<WorktreeStep>& steps, TaskId task);
bool has_all_of(const worktrees::Work& lacking, const std::vector<WorktreeStep>& steps,
                TaskId task);

}  // namespace cmdq::landing
