#include "core/queue/budget.hpp"

#include <algorithm>
#include <cmath>

namespace cmdq {
namespace {

struct OpenWindow {
  double used = 0;
  std::optional<WallTime> ends_at;  // Unset until a request opens one.
};

OpenWindow open_window(const std::optional<UsageWindow>& window, Millis length, WallTime now) {
  if (!window || (!window->resets_at && window->used_percent <= 0)) {
    return {};
  }
  const WallTime end = window->resets_at.value_or(window->seen_at + length);
  return end > now ? OpenWindow{window->used_percent, end} : OpenWindow();
}

void lower(Ceiling& ceiling, int percent, const char* budget, std::optional<WallTime> until) {
  if (percent < ceiling.percent) {
    ceiling = {.percent = static_cast<double>(percent),
               .used = ceiling.used,
               .budget = budget,
               .until = until};
  }
}

void keep_reserve(Ceiling& ceiling, int reserve, const char* budget, const OpenWindow& window) {
  ceiling.used = window.used;
  lower(ceiling, 100 - reserve, budget, window.ends_at);
  ceiling.is_for_good = reserve >= 100;
}

void keep_morning(Ceiling& ceiling, Returns returns, int percent, const OpenWindow& window,
                  WallTime now) {
  const WallTime end = window.ends_at.value_or(now + five_hours);
  const WallTime start = std::min(now, end - five_hours);
  // After a reset at the very time of the return, it is the new window that the person needs.
  // A reset's time is reported with some jitter.
  constexpr Seconds jitter{5};
  if (returns.next + jitter < end || returns.last + same_reset > start) {
    lower(ceiling, percent, "budget.back_at", window.ends_at.value_or(returns.next));
  }
}

void keep_to_spare(Ceiling& ceiling, const OpenWindow& hours, const OpenWindow& week,
                   WallTime now) {
  const auto last_day =
      week.ends_at ? std::optional(*week.ends_at - std::chrono::days(1)) : std::nullopt;
  if (last_day && now >= *last_day) {
    return;
  }
  const bool is_behind_pace =
      !week.ends_at ||
      week.used < 100 * (1 - (std::chrono::duration<double>(*week.ends_at - now) / seven_days));
  const WallTime last_hour = hours.ends_at.value_or(WallTime::max()) - std::chrono::hours(1);
  if (now < last_hour || !is_behind_pace) {
    const bool may_come = hours.ends_at && now < last_hour && (!last_day || last_hour < *last_day);
    lower(ceiling, 0, "--spare", may_come ? last_hour : last_day);
  }
}

Overrun overrun_of(const Ceiling& ceiling, const Message& window) {
  const auto whole = [](double percent) { return std::to_string(std::lround(percent)) + '%'; };
  if (ceiling.is_for_good) {
    return {
        message("budget_forbids_all", "{} is 100, so the queue may use nothing", ceiling.budget),
        ceiling};
  }
  if (ceiling.budget == "--spare") {
    return {message("no_spare_quota", "--spare: no quota is about to lapse"), ceiling};
  }
  return {message("over_budget", "{}: {} of the {} is used, and the queue may use {}{}",
                  ceiling.budget, whole(ceiling.used), window, whole(ceiling.percent),
                  ceiling.is_reached()
                      ? Message()
                      : message("near_budget", "; fewer run at once this close to that")),
          ceiling};
}

}  // namespace

Ceilings ceilings_at(WallTime now, const Budget& budget, const Usage& usage,
                     std::optional<WallTime> prompted_at, bool is_spare) {
  const OpenWindow hours = open_window(usage.five_hour, five_hours, now);
  const OpenWindow week = open_window(usage.seven_day, seven_days, now);
  Ceilings ceilings;
  keep_reserve(ceilings.seven_day, budget.weekly_reserve, "budget.weekly_reserve_percent", week);
  keep_reserve(ceilings.five_hour, budget.reserve, "budget.reserve_percent", hours);
  // A prompt that is dated ahead of now was sent before the clock was put back.
  if (prompted_at && now < *prompted_at + presence && *prompted_at <= now + same_reset) {
    lower(ceilings.five_hour, 100 - budget.yield, "budget.yield_percent",
          std::min(*prompted_at + presence, hours.ends_at.value_or(WallTime::max())));
  }
  if (budget.back_at) {
    keep_morning(ceilings.five_hour, *budget.back_at, budget.back_at_percent, hours, now);
  }
  // With no figures at all, only a run can bring some.
  if (is_spare &&
      (week.ends_at || hours.ends_at || (usage.seven_day && usage.seven_day->is_current(now)))) {
    keep_to_spare(ceilings.five_hour, hours, week, now);
  }
  return ceilings;
}

std::optional<Overrun> reached(const Ceilings& ceilings, int other_runs) {
  constexpr double request_in_five_hours = 2;
  constexpr double request_in_a_week = 0.5;
  if (ceilings.seven_day.is_reached(other_runs * request_in_a_week) &&
      !ceilings.five_hour.is_for_good) {
    return overrun_of(ceilings.seven_day, message("the_week", "week"));
  }
  if (ceilings.five_hour.is_reached(other_runs * request_in_five_hours)) {
    return overrun_of(ceilings.five_hour, message("the_five_hours", "5-hour window"));
  }
  return std::nullopt;
}

}  // namespace cmdq
