#include "core/queue/usage.hpp"

#include <gtest/gtest.h>

namespace cmdq {
namespace {

using namespace std::chrono_literals;

class Merge : public ::testing::Test {
 protected:
  UsageNews see(double percent, Freshness freshness, Seconds reset_after_start = 1h) {
    now += 1s;
    return merge(known, {.five_hour = UsageWindow{percent, start + reset_after_start, now}},
                 freshness, now);
  }
  double percent() const { return known.five_hour.value_or(UsageWindow{-1}).used_percent; }

  Usage known;
  WallTime start{1'000'000s};
  WallTime now = start;
};

TEST_F(Merge, UndatedFiguresCountOnlyIfHigherOrOfALaterWindow) {
  see(50, Freshness::fresh);
  see(40, Freshness::undated);
  see(99, Freshness::undated, 10min);
  EXPECT_EQ(percent(), 50);
  see(60, Freshness::undated);
  EXPECT_EQ(percent(), 60);
  see(2, Freshness::undated, 6h);
  EXPECT_EQ(percent(), 2);
}

TEST_F(Merge, AFullWindowIsNewsOnceAndAFreshDropIsNewsToo) {
  EXPECT_TRUE(see(100, Freshness::undated).reached_limit);
  EXPECT_FALSE(see(100, Freshness::undated).reached_limit);
  EXPECT_FALSE(see(100, Freshness::repeated).reached_limit);
  EXPECT_TRUE(see(20, Freshness::fresh).dropped);
  EXPECT_FALSE(see(100, Freshness::repeated).reached_limit);
  EXPECT_EQ(percent(), 20);
}

TEST_F(Merge, FiguresOfAWindowThatHasResetAreIgnored) {
  now += 2h;
  EXPECT_FALSE(see(100, Freshness::fresh).reached_limit);
  EXPECT_EQ(known, Usage());
}

TEST_F(Merge, ADropInOneWindowIsNoNewsWhileTheOtherIsFull) {
  known.seven_day = UsageWindow{100, start + 50h, start};
  see(80, Freshness::fresh);
  EXPECT_FALSE(see(1, Freshness::fresh).dropped);
}

}  // namespace
}  // namespace cmdq
