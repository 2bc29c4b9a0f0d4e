#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/queue/task.hpp"
#include "core/queue/usage.hpp"

namespace cmdq {

struct Tokens {
  std::int64_t input = 0;  // Less those that were read from the cache.
  std::int64_t cached = 0;
  std::int64_t output = 0;

  Tokens& operator+=(const Tokens& more);
  bool operator==(const Tokens&) const = default;
};

// In percent of each window.
struct Shares {
  double five_hour = 0;
  double seven_day = 0;
  // Others used the account meanwhile, or its figures from before are unknown.
  bool is_estimate = false;

  Shares& operator+=(const Shares& more);
  bool operator==(const Shares&) const = default;
};

// What one run has cost so far. It outlasts its task.
struct Expense {
  Tokens tokens;
  Shares shares;
  Usage metered;  // The figures up to which the shares are counted.

  bool operator==(const Expense&) const = default;
};

// The runs of a task or of a project, added up.
struct Spending {
  std::optional<TaskId> task;
  std::string project;
  std::string account;
  int runs = 0;
  Millis time{};
  Tokens tokens;
  Shares shares;
};

// Begins with those of the account's figures that can still be true.
Expense open_expense(const Usage& known, WallTime now);
// Charges the run with what the figures have risen by. The clients report only the account's total,
// so that is divided evenly among all who are using it.
void meter(Expense& expense, const Usage& reported, int users);

Spending sum_of(const std::vector<Spending>& parts);

enum class Grouping : std::uint8_t { task, project };

}  // namespace cmdq
