#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/queue/forecast.hpp"
#include "core/queue/learning.hpp"

namespace cmdq {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;

// Somebody who uses 10% of a window in each hour from 9 to 17 on weekdays.
class OfficeHabits : public ::testing::Test {
 protected:
  static constexpr WallTime monday{std::chrono::sys_days(std::chrono::year(2027) / 1 / 4)};

  OfficeHabits() {
    for (days back{1}; back <= days(21); ++back) {
      for (Millis time = 9h; time < 17h && back.count() % 7 != 1 && back.count() % 7 != 2;
           time += 30min) {
        evidence.own_tokens[monday - back + time] = 5000;
      }
    }
    const WallTime friday = monday - days(3);
    evidence.windows = {
        {.resets_at = friday + 14h, .used = 50, .seen_at = friday + 14h},
        {.is_weekly = true, .resets_at = monday, .used = 24, .seen_at = friday + 18h}};
  }

  Habits habits(WallTime time = monday) const {
    return learn(evidence, time, [](WallTime) { return Seconds(0); });
  }

  Ceilings at(WallTime time, WallTime resets_at, const Budget& budget = {},
              std::optional<WallTime> prompted_at = {}) const {
    return ceilings_at(
        time, budget, {UsageWindow{used, resets_at, time}, UsageWindow{10, monday + days(7), time}},
        {prompted_at, habits()});
  }

  Evidence evidence;
  double used = 50;
};

TEST_F(OfficeHabits, TokensAreWeighedByWhatTheWindowsShow) {
  EXPECT_NEAR(habits().week()[0][10], 10, 0.01);
  EXPECT_EQ(habits().week()[0][20], 0);
  EXPECT_EQ(habits().week()[5][10], 0);
  EXPECT_NEAR(habits().record().week_per_window, 0.06, 0.002);
}

TEST_F(OfficeHabits, TheQueuesUseIsNotLearntButUseElsewhereIs) {
  const WallTime night = monday - days(4);
  evidence.windows.push_back({.resets_at = night + 5h, .used = 90, .seen_at = night + 5h});
  EXPECT_GT(habits().week()[3][2], 5);
  evidence.runs = {{night, night + 2h, {.five_hour = 87}}};
  EXPECT_EQ(habits().week()[3][2], 0);
}

TEST_F(OfficeHabits, AFewTokensBesideUseFromElsewhereDoNotInflateTheRest) {
  evidence.own_tokens[monday - 1h] = 100;
  evidence.windows.front() = {.resets_at = monday + 3h, .used = 12, .seen_at = monday};
  EXPECT_NEAR(habits().week()[0][10], 10, 2);
}

TEST_F(OfficeHabits, ARunBesideThePersonsOwnTurnIsNotLearnt) {
  const WallTime night = monday - days(4);
  evidence.own_tokens[night] = 1000;
  evidence.windows.push_back({.resets_at = night + 5h, .used = 80, .seen_at = night + 5h});
  evidence.runs = {{night, night + 2h, {.five_hour = 40}}};
  EXPECT_EQ(habits().week()[3][2], 0);
}

TEST_F(OfficeHabits, AnAccountThatThePersonHasLeftIsTheQueues) {
  EXPECT_FALSE(habits(monday + days(21)).is_known());
}

TEST_F(OfficeHabits, NothingIsKeptWithTooLittleHistoryOrNoFigures) {
  const auto windows = std::exchange(evidence.windows, {});
  EXPECT_FALSE(habits().is_known());
  evidence.windows = windows;
  EXPECT_TRUE(habits().is_known());
  std::erase_if(evidence.own_tokens,
                [](const auto& each) { return each.first < monday - days(6); });
  EXPECT_EQ(at(monday + 9h, monday + 14h).five_hour.budget, "");
}

TEST_F(OfficeHabits, TheReserveMeltsAsItsResetNears) {
  const auto ceiling = [&](Millis time) {
    return at(monday + time, monday + 14h).five_hour.percent;
  };
  EXPECT_NEAR(ceiling(9h), 37, 1);
  EXPECT_NEAR(ceiling(12h), 72, 1);
  EXPECT_GT(ceiling(13h + 55min), 96);
  EXPECT_EQ(at(monday + 1h, monday + 6h).five_hour.budget, "");
  EXPECT_LT(at(monday + 1h, monday + 6h).seven_day.percent, 76);
  EXPECT_EQ(at(monday + days(4) + 19h, monday + days(5)).seven_day.budget, "");
  EXPECT_THAT(
      reached(at(monday + 9h, monday + 14h)).value_or(Overrun()).reason.english(),
      ::testing::MatchesRegex(
          "keeping 63% of the 5-hour window for you until .*; you usually use 50–63% by then"));
}

TEST_F(OfficeHabits, APromptAtNightCountsForHalfAnHour) {
  used = 70;
  const auto overrun = reached(at(monday + 23h, monday + 27h, {}, monday + 23h));
  EXPECT_EQ(overrun.value_or(Overrun()).ceiling.until, monday + 23h + 30min);
  EXPECT_FALSE(reached(at(monday + 23h + 30min, monday + 27h, {}, monday + 23h)));
}

TEST_F(OfficeHabits, AReserveThatIsSetReplacesItForThatWindowOnly) {
  const Ceilings ceilings = at(monday + 9h, monday + 14h, {.reserve = 5});
  EXPECT_EQ(ceilings.five_hour.percent, 95);
  EXPECT_EQ(ceilings.seven_day.budget, "budget.auto");
}

TEST_F(OfficeHabits, BeingAwayFreesOnlyThoseDays) {
  const Ceilings away = at(monday + 9h, monday + 14h, {.away_until = monday + days(3)});
  EXPECT_EQ(away.five_hour.budget, "");
  EXPECT_NEAR(away.seven_day.percent, 89, 1);
}

TEST_F(OfficeHabits, AHolidayIsNoHabitAndRecentWeeksWeighMore) {
  const WallTime later = monday + days(14);
  EXPECT_NEAR(habits(later).need_between(later + 9h, later + 12h).usual, 30, 1);
  for (auto& [start, tokens] : evidence.own_tokens) {
    tokens *= start < monday - days(14) ? 4 : 1;
  }
  EXPECT_LT(habits().week()[0][10], 17);
}

TEST_F(OfficeHabits, TheyFollowTheLocalClockWhenItChanges) {
  const Habits summer = learn(
      evidence, monday, [](WallTime then) { return Seconds(then < monday - days(1) ? 0 : 3600); });
  EXPECT_NEAR(summer.need_between(monday + 8h, monday + 9h).usual, 10, 0.1);
}

TEST_F(OfficeHabits, ThePlanCountsThePersonAndGivesARange) {
  const std::vector<Job> jobs{{.task = {.id = TaskId{1}, .account = "claude", .path = "/a"},
                               .estimate = {30min, {60, 3}},
                               .cases = std::make_shared<const std::vector<Estimate>>(
                                   std::vector<Estimate>{{20min, {20, 1}}, {40min, {70, 4}}})}};
  const auto outlook = [&](const Habits& known) {
    return forecast(
               {.standings = {{"claude", {.usage = {UsageWindow()}, .person = {.habits = known}}}}},
               jobs, [](WallTime) { return Budget(); }, monday + 9h)
        .outlooks.at(0);
  };
  EXPECT_LE(outlook({}).done_at, monday + 9h + 31min);
  EXPECT_GT(outlook(habits()).done_at, monday + 13h);
  EXPECT_LT(outlook(habits()).earliest, monday + 10h);
  EXPECT_GT(outlook(habits()).latest, outlook(habits()).done_at);
}

TEST_F(OfficeHabits, TheDigestKnowsWhatWouldHaveLapsedAndWhatWasInThePersonsWay) {
  evidence.runs = {{monday, monday + 1h, {.five_hour = 80}},
                   {monday + 6h, monday + 7h, {.five_hour = 70}}};
  evidence.windows = {
      {.resets_at = monday + 5h, .used = 80, .seen_at = monday + 1h},
      {.resets_at = monday + 11h, .used = 100, .seen_at = monday + 10h, .was_met = true}};
  const Bargain bargain = bargain_since(evidence, monday, monday + 12h);
  EXPECT_EQ(bargain.would_have_lapsed, 80);
  EXPECT_EQ(bargain.limit_met.value_or(PastWindow()).seen_at, monday + 10h);
  EXPECT_EQ(bargain.part_in_limit, 70);
}

}  // namespace
}  // namespace cmdq
