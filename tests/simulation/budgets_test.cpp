#include <gtest/gtest.h>

#include "tests/simulation/world.hpp"

namespace cmdq::simulation {
namespace {

TEST(Simulation, BudgetsAreKeptToWithinAReportAndUsedToTheFull) {
  for (const unsigned seed : {11U, 22U, 33U}) {
    const Life life = life_of(Kind::office, 4, seed);
    for (const Backlog backlog : {Backlog::nightly, Backlog::endless}) {
      const Score score = play(life, {Policy::budgets, backlog, seed});
      EXPECT_LE(score.worst_overshoot, largest_request) << seed;
      EXPECT_GE(score.share_of_allowed(), 0.95) << seed;
      EXPECT_LT(score.locked_out, play(life, {Policy::whenever, backlog, seed}).locked_out) << seed;
    }
  }
}

TEST(Simulation, ARegularPersonKeepsTheirQuotaAndTheQueueGetsTheRest) {
  for (const Kind kind : {Kind::office, Kind::evenings}) {
    const Life life = life_of(kind, 8, 77);
    const Score alone = play(life, {Policy::no_queue});
    const Weekly greedy = weekly(life, play(life, {Policy::whenever}), alone);
    const Weekly learnt = weekly(life, play(life, {Policy::learnt}), alone);
    EXPECT_GT(greedy.locked_out_minutes, 30);
    EXPECT_LE(learnt.locked_out_minutes, 10);
    EXPECT_GE(learnt.tasks_finished, 0.9 * greedy.tasks_finished);
  }
}

TEST(Simulation, ATraceIsReadAsPeopleSaveIt) {
  const Life clean = life_in_trace("2026-03-02T09:15:00+09:00,1.5\n2026-03-20T10:00:00+09:00,2\n");
  const Life saved = life_in_trace(
      "\xEF\xBB\xBFtime,percent\r\n\r\n\"2026-03-20 10:00:00+09:00\", "
      "2%\r\n2026-03-02T09:15:00+09:00,1.5");
  ASSERT_EQ(saved.prompts.size(), 2);
  EXPECT_EQ(saved.prompts[0].at - saved.begins, std::chrono::minutes((9 * 60) + 15));
  EXPECT_EQ(saved.prompts[1].at, clean.prompts[1].at);
  EXPECT_EQ(saved.prompts[1].percent, 2);
  for (const char* bad : {"", "2026-03-02T09:15:00Z,1", "2026-03-02T09:15:00Z,1\n2026-04-02,1",
                          "2026-03-02T09:15:00Z,1\n2026-04-02T09:15:00Z,nan"}) {
    EXPECT_THROW(life_in_trace(bad), std::invalid_argument) << bad;
  }
}

}  // namespace
}  // namespace cmdq::simulation
