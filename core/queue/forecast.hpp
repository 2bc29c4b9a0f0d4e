#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/language/message.hpp"
#include "core/queue/decide.hpp"
#include "core/queue/ledger.hpp"

namespace cmdq {

// What a task is expected to take.
struct Estimate {
  Millis time{};
  Shares shares;
};

// Fewer past tasks than this say little.
constexpr std::size_t enough_history = 5;

// The past tasks in that project and account or, with too few of those, in the account. With too
// few there, guesses make up the number.
std::vector<Estimate> cases_from(const std::vector<Spending>& history, const std::string& account,
                                 const std::string& project);
// The mean of those past tasks. With none, a guess.
Estimate estimate_from(const std::vector<Spending>& history, const std::string& account,
                       const std::string& project);

struct Job {
  Candidate task;
  std::vector<OpenStep> follows;  // The tasks and steps that it waits for.
  Estimate estimate;
  Millis worked{};
  // One that a routine has yet to make. Its id is made up.
  std::optional<RoutineId> routine;
  std::shared_ptr<const std::vector<Estimate>> cases;  // What tasks like it have taken.
};

struct Period {
  WallTime from{};
  WallTime to{};
};

struct Outlook {
  TaskId task{};
  std::vector<Period> periods;
  std::optional<WallTime> done_at;
  Message obstacle;  // What it still waits for at the end.
  // It is likely to be done between these. With no `latest`, perhaps not within the horizon.
  std::optional<WallTime> earliest;
  std::optional<WallTime> latest;
  std::optional<RoutineId> routine;
};

struct Reset {
  std::string account;
  bool is_weekly = false;
  WallTime at{};
};

struct Forecast {
  std::vector<Outlook> outlooks;  // In the order of the jobs.
  std::vector<Reset> resets;
  std::map<std::string, Usage> at_return;  // By account, at the next budget.back_at.
};

constexpr std::chrono::days forecast_horizon{8};

// Runs decide() forward, as if every task took its estimate and ended Done, and the person used
// what they usually do. `jobs` has the running tasks too. For the ranges it does so several times
// more, with tasks and days picked from the past.
Forecast forecast(const DecisionInput& start, const std::vector<Job>& jobs,
                  const std::function<Budget(WallTime)>& budget_at, WallTime now);

}  // namespace cmdq
