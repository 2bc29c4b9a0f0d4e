#pragma once

#include "core/queue/task.hpp"

namespace cmdq {

// It makes a fresh task each time that it is due.
struct Routine {
  RoutineId id{};
  std::string every;  // As it was typed. See core/text/recurrence.hpp.
  WallTime next_at{};
  bool is_paused = false;
  int failures = 0;  // Of its latest tasks, in a row.
  std::optional<TaskId> last_task;

  std::string prompt;
  std::string project;
  AgentAccount account;
  Priority priority = Priority::normal;
  RunOptions options;
  bool in_worktree = false;
  std::optional<std::string> base;
};

constexpr int failures_that_pause_a_routine = 3;

// "R3".
inline std::string label(RoutineId id) {
  return 'R' + std::to_string(number(id));
}

// Its end is worth no notification, and no entry in the digest.
inline bool is_quiet_routine_run(const Task& task) {
  return task.routine && task.status == Status::done && task.footprint == Footprint::none;
}

}  // namespace cmdq
