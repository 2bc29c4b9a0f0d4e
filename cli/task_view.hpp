#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/context.hpp"
#include "cli/terminal.hpp"
#include "core/queue/next_step.hpp"

namespace cmdq::cli {

// A task with all that can be said of it at this moment.
struct TaskView {
  Task task;
  Message reason;
  std::optional<WallTime> not_before;
  NextStep next_step;  // What the user can do about it.
  bool advances_alone = false;
  bool is_starting = false;  // Its turn has come, and nothing is known to be in its way.

  // "Waiting for reset: 5-hour limit; next try 19:00:05 (in 2h 10m)".
  std::string headline() const;
  // The part of that after the status.
  std::string explanation() const;
};

enum class BrokerState : std::uint8_t { as_found, running };

// Asks the broker's own decision function why each task waits. Call it inside a transaction.
std::vector<TaskView> explain(Context& context, std::vector<Task> tasks,
                              BrokerState broker = BrokerState::as_found);
TaskView view_of(Context& context, TaskId id);

Style style_of(Status status);
// A line with its status, then its denials, warnings and next step.
void print_outcome(const TaskView& view);
// Tells of what an edit has cost a task that had begun.
void note_what_was_dropped(const Task& before, const Task& after);
// As JSON if that was asked for, and otherwise as print_outcome() does.
void report(Context& context, TaskId id);

}  // namespace cmdq::cli
