#pragma once

#include "core/queue/task.hpp"

// The bounds on one task's cost.
namespace cmdq {

// How much more its agent and its reviewer may take. Each is unset if there is no such cap.
struct Allowance {
  std::optional<Millis> time;
  std::optional<double> quota;
};

// `usual` are those of the settings, and `total` is all that its runs have used.
Allowance allowance_of(const Task& task, const Caps& usual, const Consumption& total);

// After a run. A task that has reached a cap needs a person, and has as much again when it goes on.
// `was_stopped` says that the run was ended for one.
void enforce_caps(Task& task, const Caps& usual, const Consumption& total, bool was_stopped,
                  WallTime now);

}  // namespace cmdq
