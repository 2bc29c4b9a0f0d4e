#include "core/queue/forecast.hpp"

#include <gmock/gmock.h>

namespace cmdq {
namespace {

using namespace std::chrono_literals;

constexpr WallTime now{std::chrono::days(1000)};

Usage at(WallTime time, double hours, WallTime resets_at = now + 2h) {
  return {UsageWindow{hours, resets_at, time}, UsageWindow{hours / 10, now + 100h, time}};
}

TEST(Ledger, ARunIsChargedWithTheRiseAlsoAcrossAReset) {
  Expense expense = open_expense(at(now, 20), now);
  meter(expense, at(now + 1min, 30), 1);
  meter(expense, at(now + 1min, 30), 1);
  EXPECT_EQ(expense.shares, (Shares{10, 1, false}));
  meter(expense, at(now + 3h, 5, now + 7h), 1);
  EXPECT_EQ(expense.shares.five_hour, 15);
}

TEST(Ledger, OverlapAndAnOldBaselineMakeItAnEstimate) {
  Expense shared = open_expense(at(now, 20), now);
  meter(shared, at(now + 1min, 40), 2);
  EXPECT_EQ(shared.shares, (Shares{10, 1, true}));
  Expense blind = open_expense(at(now - 1h, 20), now);
  meter(blind, at(now + 1min, 70), 1);
  meter(blind, at(now + 2min, 80), 1);
  EXPECT_EQ(blind.shares, (Shares{10, 1, true}));
}

// Half an hour and 30% of a window.
Job job(int id, const std::string& path = "/a") {
  return {.task = {.id = TaskId{id},
                   .conversation = ConversationId{id},
                   .account = "claude",
                   .path = path,
                   .position = id},
          .estimate = {.time = 30min, .shares = {30, 3}}};
}

Forecast forecast_of(const std::vector<Job>& jobs, const Budget& budget = {}) {
  return forecast(
      {.standings = {{"claude", {.usage = at(now, 10)}}}, .max_runs = 3}, jobs,
      [&](WallTime) { return budget; }, now);
}

Millis done_in(const Forecast& result, std::size_t index) {
  return std::chrono::round<std::chrono::minutes>(result.outlooks.at(index).done_at.value_or(now) -
                                                  now);
}

TEST(Forecast, PathsRunSideBySideAndWhatDoesNotFitWaitsForTheReset) {
  const Forecast result = forecast_of({job(1), job(2, "/b"), job(3), job(4)});
  EXPECT_EQ(done_in(result, 0), 30min);
  EXPECT_EQ(done_in(result, 1), 30min);
  EXPECT_EQ(done_in(result, 2), 1h);
  EXPECT_GE(done_in(result, 3), 2h + 28min);
  EXPECT_LE(done_in(result, 3), 2h + 30min);
  EXPECT_EQ(result.resets.at(0).at, now + 2h);
}

TEST(Forecast, TheMorningsWindowIsLeftToThePerson) {
  const Forecast result = forecast_of(
      {job(1), job(2)}, {.back_at = Returns{now - 23h, now + 1h}, .back_at_percent = 20});
  EXPECT_EQ(done_in(result, 0), 2h + 20min);
  EXPECT_NEAR(result.at_return.at("claude").five_hour.value_or(UsageWindow()).used_percent, 20, 1);
}

TEST(Forecast, WhatCanNeverRunSaysWhy) {
  const Outlook outlook = forecast_of({job(1)}, {.reserve = 100}).outlooks.at(0);
  EXPECT_FALSE(outlook.done_at);
  EXPECT_THAT(outlook.obstacle.english(), ::testing::HasSubstr("budget.reserve_percent is 100"));
}

TEST(Forecast, AProjectsOwnHistoryCountsOnceThereIsEnough) {
  std::vector<Spending> history(enough_history,
                                {.project = "/a", .account = "claude", .time = 10min});
  history.push_back({.project = "/b", .account = "claude", .time = 70min});
  EXPECT_EQ(estimate_from(history, "claude", "/a").time, 10min);
  EXPECT_EQ(estimate_from(history, "claude", "/b").time, 20min);
}

}  // namespace
}  // namespace cmdq
