#include "core/queue/hold.hpp"

#include <gtest/gtest.h>

namespace cmdq {
namespace {

using namespace std::chrono_literals;

class Holds : public ::testing::Test {
 protected:
  Report from_run(int run) {
    newest = std::max(newest, run);
    return {.account = "claude",
            .model = "sonnet",
            .run = RunId{run},
            .newest_run = RunId{newest},
            .at = now};
  }
  Raised raise(const Obstacle& obstacle, int run) {
    return raise_hold(holds, obstacle, from_run(run), 5s);
  }

  std::vector<Hold> holds;
  int newest = 0;
  WallTime now{1'000'000s};
};

TEST_F(Holds, TheNextTryIsTheResetPlusTheBufferHoweverFarOff) {
  raise({.until = now + 150h}, 1);
  EXPECT_EQ(holds.at(0).next_try, now + 150h + 5s);
}

TEST_F(Holds, APastResetIsTriedSoonAndThenLessOftenUpToAnHour) {
  std::vector<Millis> pauses;
  for (int run = 1; run <= 40; ++run) {
    raise({.until = now - 1s}, run);
    pauses.push_back(holds.at(0).next_try - now);
    now = holds.at(0).next_try;
  }
  EXPECT_EQ(pauses.at(0), 5s);
  EXPECT_EQ(pauses.at(1), 10s);
  EXPECT_EQ(pauses.back(), 1h);
  EXPECT_EQ(holds.size(), 1);
}

TEST_F(Holds, RunsAlreadyUnderWayNeitherLengthenNorLiftIt) {
  newest = 3;
  EXPECT_EQ(raise({.kind = HoldKind::outage}, 1), Raised::anew);
  EXPECT_EQ(raise({.kind = HoldKind::outage}, 2), Raised::already);
  EXPECT_FALSE(lift_holds(holds, from_run(3), true));
  EXPECT_EQ(holds.at(0).next_try, now + 5s);
  EXPECT_TRUE(lift_holds(holds, from_run(4), false));
  EXPECT_TRUE(holds.empty());
}

TEST_F(Holds, WhatAProbeMeetsReplacesWhatItTested) {
  raise({.until = now + 1h}, 1);
  now += 2h;
  raise({.kind = HoldKind::login}, 2);
  ASSERT_EQ(holds.size(), 1);
  EXPECT_EQ(holds[0].obstacle.kind, HoldKind::login);
}

TEST_F(Holds, AnOutageDoesNotCutAnOverageHoldShort) {
  newest = 2;
  raise({.kind = HoldKind::billing, .until = now + 1h, .paid_overage = true}, 1);
  raise({.kind = HoldKind::outage}, 2);
  EXPECT_EQ(holds.size(), 2);
}

TEST_F(Holds, OutputLiftsAnOverageHoldOnlyOnceItIsKnownToBeUnpaid) {
  raise({.kind = HoldKind::billing, .until = now + 1h, .paid_overage = true}, 1);
  EXPECT_FALSE(lift_holds(holds, from_run(2), false));
  EXPECT_TRUE(lift_holds(holds, from_run(2), true));
}

TEST_F(Holds, AFailedProbeIsNoNewsButAnotherWindowIs) {
  raise({.until = now + 1h}, 1);
  EXPECT_EQ(raise({.until = now + 1h}, 2), Raised::again);
  EXPECT_EQ(raise({.until = now + 100h}, 3), Raised::anew);
}

TEST_F(Holds, AModelLimitAlwaysBindsTheRunThatMetIt) {
  raise({.model_family = "opus", .until = now + 1h}, 1);
  EXPECT_TRUE(holds.at(0).binds("claude", "sonnet"));
}

TEST_F(Holds, ARefusalThatNamesNoResetLeavesTheKnownOneStanding) {
  const WallTime reset = now + 72h;
  raise(account_limit(verbatim("weekly limit"), reset), 1);
  int run = 1;
  for (const std::optional<WallTime> named : {std::optional<WallTime>(), {now - 1s}}) {
    holds.at(0).next_try = now;  // As `cmdq probe` does.
    EXPECT_EQ(raise(account_limit(verbatim("usage limit"), named), ++run), Raised::again);
    EXPECT_EQ(holds.at(0).next_try, reset + 5s);
    EXPECT_EQ(holds.at(0).obstacle, account_limit(verbatim("weekly limit"), reset));
  }
  now = reset + 5s;
  raise(account_limit(verbatim("usage limit"), std::nullopt), ++run);
  EXPECT_EQ(holds.at(0).next_try, now + 5s);
}

TEST_F(Holds, AKnownResetOutlastsAProbeThatMeetsSomethingElse) {
  const WallTime reset = now + 72h;
  raise({.until = reset}, 1);
  holds.at(0).next_try = now;
  raise({.kind = HoldKind::outage}, 2);
  now += 5s;
  std::vector<Hold> if_served = holds;
  EXPECT_TRUE(lift_holds(if_served, from_run(3), true));
  EXPECT_TRUE(if_served.empty());
  raise({}, 3);
  ASSERT_EQ(holds.size(), 1);
  EXPECT_EQ(holds[0].next_try, reset + 5s);
}

TEST_F(Holds, TheFiguresSupplyAResetThatTheRefusalLeavesOut) {
  const Usage full{.seven_day =
                       UsageWindow{.used_percent = 100, .resets_at = now + 72h, .seen_at = now}};
  EXPECT_EQ(with_known_reset({}, full, now).until, now + 72h);
  EXPECT_EQ(with_known_reset({.until = now + 1h}, full, now).until, now + 1h);
  EXPECT_EQ(with_known_reset({.model_family = "opus"}, full, now).until, std::nullopt);
  EXPECT_EQ(with_known_reset({.kind = HoldKind::login}, full, now).until, std::nullopt);
  EXPECT_EQ(with_known_reset({}, full, now + 73h).until, std::nullopt);
}

}  // namespace
}  // namespace cmdq
