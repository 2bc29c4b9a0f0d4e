#pragma once

#include <functional>
#include <map>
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

// The mean of the past tasks in that project and account or, with too few of those, in the account.
// With none, a guess.
Estimate estimate_from(const std::vector<Spending>& history, const std::string& account,
                       const std::string& project);

struct Job {
  Candidate task;
  std::vector<OpenStep> follows;  // The tasks and steps that it waits for.
  Estimate estimate;
  Millis worked{};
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
// nothing. `jobs` has the running tasks too.
Forecast forecast(DecisionInput start, std::vector<Job> jobs,
                  const std::function<Budget(WallTime)>& budget_at, WallTime now);

}  // namespace cmdq
