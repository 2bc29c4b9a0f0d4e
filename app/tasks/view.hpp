#pragma once

#include "app/context.hpp"
#include "core/queue/next_step.hpp"
#include "core/queue/terminal.hpp"

namespace cmdq::app {

// A task with all that can be said of it at this moment.
struct TaskView {
  Task task;
  Message reason;
  std::optional<WallTime> not_before;
  NextStep next_step;             // What the user can do about it.
  std::vector<TaskId> waits_for;  // Those that it comes after and that are not Done.
  bool advances_alone = false;
  bool is_starting = false;  // Its turn has come, and nothing is known to be in its way.
  bool is_over_budget = false;

  // "Waiting for reset: 5-hour limit; next try 19:00:05 (in 2h 10m)".
  Message headline() const;
  // The part of that after the status.
  Message explanation() const;
};

TaskView view_of(Context& context, TaskId id);
// Quicker, since it does not read the attachments. It leaves out those that are deleted.
std::vector<TaskView> views_of(Context& context, const std::vector<TaskId>& ids);
// Of each step of the chain that the task is in.
std::vector<TaskView> views_of_chain(Context& context, TaskId id);

enum class BrokerState : std::uint8_t { as_found, running };

// For operations: asks the broker's own decision function why each task waits. Call it inside a
// transaction.
std::vector<TaskView> explain(Context& context, std::vector<Task> tasks,
                              BrokerState broker = BrokerState::as_found);
// The same for views that have only their tasks so far.
void explain_in_place(Context& context, std::vector<TaskView>& views,
                      BrokerState broker = BrokerState::as_found);

}  // namespace cmdq::app
