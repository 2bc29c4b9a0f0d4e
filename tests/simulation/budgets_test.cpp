#include <gtest/gtest.h>

#include "tests/simulation/world.hpp"

namespace cmdq {
namespace {

TEST(Simulation, BudgetsAreKeptToWithinAReportAndUsedToTheFull) {
  using simulation::Backlog;
  using simulation::Policy;
  for (const unsigned seed : {11U, 22U, 33U}) {
    for (const Backlog backlog : {Backlog::nightly, Backlog::endless}) {
      const simulation::Score score = play(Policy::budgets, backlog, 2, seed);
      EXPECT_LE(score.worst_overshoot, simulation::largest_request) << seed;
      EXPECT_GE(score.share_of_allowed(), 0.95) << seed;
      EXPECT_LT(score.locked_out, play(Policy::whenever_possible, backlog, 2, seed).locked_out)
          << seed;
    }
  }
}

}  // namespace
}  // namespace cmdq
