#pragma once

#include "app/context.hpp"
#include "app/tasks/spec.hpp"
#include "core/landing/tidying.hpp"

// What other operations need of this subject.
namespace cmdq::app {

// upkeep.cpp. Its commands run in the task's own environment, as they would in the queue.
landing::Job job_for(Context& context, const Task& task);
landing::Tidying tidying_for(const Context& context);
// Makes a worktree that has been removed again, for a session that is to go on outside the queue.
void reopen_worktree(Context& context, const Conversation& conversation);

// base.cpp. Checks the options that say where a task's work lands, and may create that branch.
// Returns the spec with the branch named, if the work is to land by itself.
TaskSpec with_base_settled(Context& context, TaskSpec spec, const Task& task);
// With no --base, work goes to the branch of that which it comes after.
TaskSpec with_base_of(Context& context, const std::vector<TaskId>& earlier, TaskSpec spec,
                      const Task& task);
// Inside the transaction, for a task that has its worktree.
void apply_base(store::Store& store, const std::string& branch, Task& task);
void notice_if_unchecked(Context& context, const Task& task, const std::string& name = "");

// init.cpp. It throws ProjectIsUnready once for each project, or until then gives notice.
void offer_init(Context& context, const Task& task);

}  // namespace cmdq::app
