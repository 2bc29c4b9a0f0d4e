#include "core/queue/budget.hpp"

#include <algorithm>
#include <cmath>

#include "core/text/times.hpp"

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

// `need_from` gives what the person will use from a time until the window's end.
template <class NeedFrom>
void keep_for_usual_use(Ceiling& ceiling, WallTime now, WallTime end, const NeedFrom& need_from) {
  const Need need = need_from(now);
  const auto left_by = [](Need kept) { return std::max(100 - std::ceil(kept.high), 0.0); };
  if (need.high < 0.1) {
    return;
  }
  // When it has melted enough for a task, if they use what they usually do meanwhile.
  WallTime melted = end;
  for (WallTime held = now;
       ceiling.used >= left_by(need) && melted - held > std::chrono::minutes(5);) {
    const WallTime middle = held + ((melted - held) / 2);
    const Need later = need_from(middle);
    if (ceiling.used + need.usual - later.usual < left_by(later)) {
      melted = middle;
    } else {
      held = middle;
    }
  }
  ceiling = {.percent = left_by(need),
             .used = ceiling.used,
             .budget = "budget.auto",
             .until = std::min<WallTime>(
                 std::chrono::ceil<std::chrono::duration<int, std::ratio<300>>>(melted), end),
             .need = need,
             .kept_until = end};
}

// A prompt that is dated ahead of now was sent before the clock was put back.
std::optional<WallTime> present_until(const Person& person, WallTime now) {
  const auto& at = person.prompted_at;
  return at && now < *at + presence && *at <= now + same_reset ? std::optional(*at + presence)
                                                               : std::nullopt;
}

// The queue's last requests are reported only after they are spent.
Need with_cushion(Need need) {
  constexpr double cushion = 5;
  return {need.usual, need.high + std::min(need.high, cushion)};
}

// `scale` is what one percent of a 5-hour window is of this one.
void keep_learnt(Ceiling& ceiling, WallTime now, WallTime end, double scale, const Budget& budget,
                 const Person& person) {
  using Hours = std::chrono::duration<double, std::ratio<3600>>;
  const Habits& habits = person.habits;
  keep_for_usual_use(ceiling, now, end, [&](WallTime time) {
    const Need need =
        with_cushion(habits.need_between(std::max(time, budget.away_until.value_or(time)), end));
    return Need{scale * need.usual, scale * need.high};
  });
  // How long somebody who has just sent a prompt is expected to go on.
  constexpr Hours sitting{3};
  const double at_work = habits.busy_hour() * std::min(sitting, Hours(end - now)).count();
  const double left = std::max(100 - std::ceil(scale * with_cushion({.high = at_work}).high), 0.0);
  if (const auto until = present_until(person, now); until && left < ceiling.percent) {
    ceiling = {.percent = left,
               .used = ceiling.used,
               .budget = "budget.auto",
               .until = std::min(*until, end),
               .is_for_presence = true};
  }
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

Overrun overrun_of(const Ceiling& ceiling, const Message& window, WallTime now) {
  const auto whole = [](double percent) { return std::to_string(std::lround(percent)) + '%'; };
  if (ceiling.is_for_good) {
    return {
        message("budget_forbids_all", "{} is 100, so the queue may use nothing", ceiling.budget),
        ceiling};
  }
  if (ceiling.budget == "--spare") {
    return {message("no_spare_quota", "--spare: no quota is about to lapse"), ceiling};
  }
  if (ceiling.is_for_presence) {
    return {message("keeping_while_present", "keeping {} of the {} for you while you are at work",
                    whole(100 - ceiling.percent), window),
            ceiling};
  }
  if (ceiling.need && ceiling.kept_until && ceiling.percent <= 0) {
    return {
        message("keeping_all_for_you",
                "keeping the rest of the {} for you until {}; you usually use {} or more by then",
                window, text::local_minute(*ceiling.kept_until, now),
                whole(std::min(ceiling.need->usual, 100.0))),
        ceiling};
  }
  if (ceiling.need && ceiling.kept_until) {
    return {
        message("keeping_for_you",
                "keeping {} of the {} for you until {}; you usually use {}–{} by then",
                whole(100 - ceiling.percent), window, text::local_minute(*ceiling.kept_until, now),
                std::to_string(std::lround(std::min(ceiling.need->usual, 100.0))),
                whole(100 - ceiling.percent)),
        ceiling};
  }
  return {message("over_budget", "{}: {} of the {} is used, and the queue may use {}{}",
                  ceiling.budget, whole(ceiling.used), window, whole(ceiling.percent),
                  ceiling.is_reached()
                      ? Message()
                      : message("near_budget", "; fewer run at once this close to that")),
          ceiling};
}

}  // namespace

Ceilings ceilings_at(WallTime now, const Budget& budget, const Usage& usage, const Person& person,
                     bool is_spare) {
  const OpenWindow hours = open_window(usage.five_hour, five_hours, now);
  const OpenWindow week = open_window(usage.seven_day, seven_days, now);
  Ceilings ceilings{.at = now};
  keep_reserve(ceilings.seven_day, budget.weekly_reserve, "budget.weekly_reserve_percent", week);
  keep_reserve(ceilings.five_hour, budget.reserve, "budget.reserve_percent", hours);
  // Some plans have only one of the windows.
  if (person.habits.is_known() && usage.five_hour && budget.reserve == 0) {
    keep_learnt(ceilings.five_hour, now, hours.ends_at.value_or(now + five_hours), 1, budget,
                person);
  }
  if (person.habits.is_known() && usage.seven_day && budget.weekly_reserve == 0) {
    keep_learnt(ceilings.seven_day, now, week.ends_at.value_or(now + seven_days),
                person.habits.record().week_per_window, budget, person);
  }
  if (const auto until = present_until(person, now)) {
    lower(ceilings.five_hour, 100 - budget.yield, "budget.yield_percent",
          std::min(*until, hours.ends_at.value_or(WallTime::max())));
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
    return overrun_of(ceilings.seven_day, message("the_week", "week"), ceilings.at);
  }
  if (ceilings.five_hour.is_reached(other_runs * request_in_five_hours)) {
    return overrun_of(ceilings.five_hour, message("the_five_hours", "5-hour window"), ceilings.at);
  }
  return std::nullopt;
}

}  // namespace cmdq
