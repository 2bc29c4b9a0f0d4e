#include "core/queue/budget.hpp"

#include <gmock/gmock.h>

namespace cmdq {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;

constexpr WallTime midnight{days(1000)};

Usage used(double hours, WallTime hours_end, double week = 0,
           WallTime week_end = midnight + days(5)) {
  return {UsageWindow{hours, hours_end, midnight}, UsageWindow{week, week_end, midnight}};
}

TEST(Ceilings, ReservesKeepTheirShareAndAWindowPastItsResetIsEmpty) {
  const Budget budget{.reserve = 30, .weekly_reserve = 20};
  const auto why = [&](const Usage& usage, WallTime now) {
    return reached(ceilings_at(now, budget, usage, {})).value_or(Overrun()).reason.english();
  };
  EXPECT_EQ(why(used(69, midnight + 1h, 79), midnight), "");
  EXPECT_THAT(why(used(70, midnight + 1h), midnight),
              ::testing::StartsWith("budget.reserve_percent: 70%"));
  EXPECT_EQ(why(used(99, midnight + 1h), midnight + 1h), "");
  EXPECT_THAT(why(used(0, midnight + 1h, 80), midnight + 2h),
              ::testing::StartsWith("budget.weekly_reserve_percent"));
  EXPECT_FALSE(reached(ceilings_at(midnight, {}, used(100, midnight + 1h, 100), {})));
}

TEST(Ceilings, TheYieldLastsHalfAnHourAndNeverLoosensTheReserve) {
  const auto ceiling = [](int yield, WallTime now) {
    return ceilings_at(now, {.reserve = 10, .yield = yield}, used(0, midnight + 4h),
                       {.prompted_at = midnight})
        .five_hour;
  };
  EXPECT_EQ(ceiling(60, midnight + 29min).percent, 40);
  EXPECT_EQ(ceiling(60, midnight).until, midnight + 30min);
  EXPECT_EQ(ceiling(60, midnight + 30min).percent, 90);
  EXPECT_EQ(ceiling(5, midnight).percent, 90);
}

TEST(Ceilings, OnlyTheWindowThatSpansTheReturnIsKeptAndUntilItResets) {
  const auto ceiling = [](WallTime now, const Usage& usage, WallTime back = midnight + 9h) {
    const WallTime last = now < back ? back - days(1) : back;
    return ceilings_at(now, {.back_at = Returns{last, last + days(1)}, .back_at_percent = 20},
                       usage, {})
        .five_hour.percent;
  };
  EXPECT_EQ(ceiling(midnight + 8h, used(50, midnight + 9h)), 100);
  EXPECT_EQ(ceiling(midnight + 8h, used(50, midnight + 9h + 500ms)), 100);
  EXPECT_EQ(ceiling(midnight + 9h + 5s, used(50, midnight + 9h)), 20);
  EXPECT_EQ(ceiling(midnight + 10h, used(5, midnight + 14h)), 20);
  EXPECT_EQ(ceiling(midnight + 5h, used(5, midnight + 9h + 1min)), 20);
  EXPECT_EQ(ceiling(midnight + 12h, used(5, midnight + 12h + 30min)), 20);
  EXPECT_EQ(ceiling(midnight + 13h, used(5, midnight + 12h + 30min)), 100);
  EXPECT_EQ(ceiling(midnight + 3h + 59min, {}), 100);
  EXPECT_EQ(ceiling(midnight + 4h + 1min, {}), 20);
  EXPECT_EQ(ceiling(midnight - 2h, {}, midnight + 1h), 20);
}

TEST(Ceilings, SpareWorkGetsOnlyWhatWouldLapse) {
  const auto may_run = [](const Usage& usage) {
    return !reached(ceilings_at(midnight, {}, usage, {}, true));
  };
  // Two days into the week, an even pace has used 28.6%.
  EXPECT_TRUE(may_run(used(10, midnight + 1h, 28)));
  EXPECT_FALSE(may_run(used(10, midnight + 1h, 29)));
  EXPECT_FALSE(may_run(used(10, midnight + 61min, 0)));
  EXPECT_FALSE(may_run(used(10, midnight - 1min, 0)));
  EXPECT_TRUE(may_run(used(10, midnight + 4h, 95, midnight + 23h)));
  EXPECT_TRUE(reached(ceilings_at(midnight, {.weekly_reserve = 10},
                                  used(10, midnight + 4h, 95, midnight + 23h), {}, true)));
}

}  // namespace
}  // namespace cmdq
