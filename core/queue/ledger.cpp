#include "core/queue/ledger.hpp"

#include <algorithm>
#include <utility>

namespace cmdq {
namespace {

// The person may have used the account elsewhere since an older figure.
constexpr std::chrono::minutes baseline_lasts{10};

std::optional<UsageWindow> baseline(const std::optional<UsageWindow>& window, WallTime now) {
  const bool has_just_reset = window && window->resets_at && !window->is_current(now) &&
                              now < *window->resets_at + baseline_lasts;
  return has_just_reset || (window && now < window->seen_at + baseline_lasts) ? window
                                                                              : std::nullopt;
}

// Unset if there is nothing to compare it with.
std::optional<double> rise(std::optional<UsageWindow>& metered,
                           const std::optional<UsageWindow>& reported) {
  // A new broker reads old reports again.
  if (!reported || (metered && reported->seen_at <= metered->seen_at)) {
    return 0;
  }
  const auto before = std::exchange(metered, reported);
  if (!before) {
    return std::nullopt;
  }
  const bool is_new_window =
      !before->is_current(reported->seen_at) && reported->resets_at > before->resets_at;
  return std::max(reported->used_percent - (is_new_window ? 0 : before->used_percent), 0.0);
}

}  // namespace

Tokens& Tokens::operator+=(const Tokens& more) {
  input += more.input;
  cached += more.cached;
  output += more.output;
  return *this;
}

Shares& Shares::operator+=(const Shares& more) {
  five_hour += more.five_hour;
  seven_day += more.seven_day;
  is_estimate = is_estimate || more.is_estimate;
  return *this;
}

Expense open_expense(const Usage& known, WallTime now) {
  return {.metered = {baseline(known.five_hour, now), baseline(known.seven_day, now)}};
}

void meter(Expense& expense, const Usage& reported, int users) {
  const auto five_hour = rise(expense.metered.five_hour, reported.five_hour);
  const auto seven_day = rise(expense.metered.seven_day, reported.seven_day);
  expense.shares += {.five_hour = five_hour.value_or(0) / users,
                     .seven_day = seven_day.value_or(0) / users,
                     .is_estimate = !five_hour || !seven_day || (users > 1 && last_seen(reported))};
}

Spending sum_of(const std::vector<Spending>& parts) {
  Spending sum;
  for (const Spending& part : parts) {
    sum.runs += part.runs;
    sum.time += part.time;
    sum.tokens += part.tokens;
    sum.shares += part.shares;
  }
  return sum;
}

}  // namespace cmdq
