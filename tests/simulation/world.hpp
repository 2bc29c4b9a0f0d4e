#pragma once

#include "core/queue/budget.hpp"
#include "tests/simulation/people.hpp"

// A working person and a backlog on one account, with decide() running the queue.
// docs/reference/figures.md lists the assumptions.
namespace cmdq::simulation {

enum class Policy : std::uint8_t {
  no_queue,
  whenever,
  fixed_cap,
  budgets,
  half_in_reserve,
  learnt,
  oracle,  // It keeps exactly what the person will use, and two requests more.
};
enum class Backlog : std::uint8_t { nightly, endless };

// The most that one request of a task takes, in percent of a 5-hour window.
constexpr double largest_request = 2;
// At first the person is alone, and leaves only saved sessions. That time is not scored.
constexpr std::chrono::weeks history{2};

struct Setup {
  Policy policy = Policy::learnt;
  Backlog backlog = Backlog::nightly;
  unsigned seed = 1;
  bool plans = false;  // On every fourth night, to see how often the plan's ranges hold.
};

// Shares are in percent of a 5-hour window, and everything is summed over all the weeks.
struct Score {
  Millis locked_out{};
  int tasks_finished = 0;
  int done_overnight = 0;  // Within twelve hours of being added.
  double lapsed = 0;       // In percent of a week.
  int weeks_reset = 0;
  double used_by_tasks = 0;
  // Room under the ceilings that went by while tasks were waiting.
  double left_unused = 0;
  // The furthest that a request of a task took the account past the ceiling of its start.
  double worst_overshoot = 0;
  int planned = 0;
  int done_as_planned = 0;

  double share_of_allowed() const { return used_by_tasks / (used_by_tasks + left_unused); }
};

// The same seed gives the same tasks under every policy.
Score play(const Life& life, Setup setup);

// Means for a week.
struct Weekly {
  double locked_out_minutes = 0;  // Beyond those that the person would have had alone.
  double tasks_finished = 0;
  double lapsed_percent = 0;
  double done_overnight = 0;
};
Weekly weekly(const Life& life, const Score& score, const Score& alone);

}  // namespace cmdq::simulation
