#pragma once

#include "core/queue/task.hpp"

namespace cmdq {

enum class Move : std::uint8_t {
  show,
  logs,
  result,
  diff,
  merge,
  promote,
  edit,
  reply,
  retry,
  allow_denied
};

// What a person would best do next about a task that is neither waiting nor running.
struct NextStep {
  Move move = Move::show;
  Message advice;  // With the alternatives. Empty if nothing is called for.
};

NextStep next_step_for(const Task& task, bool has_diff);

// Whether it was denied something that a rule which it does not have yet would allow.
bool has_grantable_denial(const Task& task);

// "retry 12 --allow-denied".
std::string as_command(Move move, TaskId task);

}  // namespace cmdq
