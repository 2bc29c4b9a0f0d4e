#pragma once

#include "core/landing/gate.hpp"
#include "core/worktrees/offer.hpp"

// Landing a task's work on its target. `cmdq merge` and the broker's last stage both do it here.
namespace cmdq::landing {

// The task's own check and the project's, which guards the branch. None if the task has --no-check.
Checks checks_for(const Task& task, const std::string& project_check,
                  const engine::RootCommands& at_root);

// The work conflicts with the target, or the two fail the check together. Its agent could mend
// that.
struct NeedsRepair : Refusal {
  NeedsRepair(Setback its_setback, std::string its_output);

  Setback setback;
  std::string output;  // Of the check.
};

// Builds the result aside, checks it, and only then moves the branch. If it throws, the branch and
// the person's files are as they were.
worktrees::Merged merge(const Job& job, TaskId id, const worktrees::MergeOptions& options);

// Merges the target into the task's worktree, and returns what its agent is to be told.
Setback prepare_repair(const Job& job, TaskId id, const NeedsRepair& failure);

// For a task whose check has failed in its worktree. If the commit that it builds on fails in just
// the same way, this merges a newer target in or, with none, has the task need a person.
void look_into_failure(const Job& job, const Task& task);

// The work of the run that lands a task. Whatever is in its way, it notes on the task or throws.
void run_stage(const Job& job, const Task& task);

}  // namespace cmdq::landing
