#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/queue/forecast.hpp"

namespace cmdq::cli {

struct Plan {
  WallTime at{};
  Message budget;  // In words.
  std::optional<WallTime> back_at;
  Switches switches;
  std::size_t history = 0;   // Past tasks.
  std::size_t left_out = 0;  // Open tasks beyond those that were planned.
  std::map<TaskId, Task> tasks;
  Forecast forecast;
};

void print_plan(const Plan& plan);
void print_plan_json(const Plan& plan);

}  // namespace cmdq::cli
