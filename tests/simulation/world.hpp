#pragma once

#include "core/queue/budget.hpp"

// A working person and a backlog on one account, with decide() running the queue.
// docs/budgets.md lists the assumptions.
namespace cmdq::simulation {

enum class Policy : std::uint8_t { whenever_possible, fixed_cap, budgets, half_in_reserve };
enum class Backlog : std::uint8_t { nightly, endless };

// The most that one request of a task takes, in percent of a 5-hour window.
constexpr double largest_request = 2;

// Shares are in percent of a 5-hour window, and everything is summed over all the weeks.
struct Score {
  Millis locked_out{};
  int tasks_finished = 0;
  double lapsed = 0;  // In percent of a week.
  double used_by_tasks = 0;
  // Room under the ceilings that went by while tasks were waiting.
  double left_unused = 0;
  // The furthest that a request of a task took the account past the ceiling of its start.
  double worst_overshoot = 0;

  double share_of_allowed() const { return used_by_tasks / (used_by_tasks + left_unused); }
};

// The same seed gives the same person and the same tasks under every policy.
Score play(Policy policy, Backlog backlog, int weeks, unsigned seed);

}  // namespace cmdq::simulation
