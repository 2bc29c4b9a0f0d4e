#include "core/queue/usage.hpp"

#include <cmath>

namespace cmdq {
namespace {

bool replaces(const UsageWindow& seen, const UsageWindow& known, Freshness freshness) {
  const Millis later_by =
      seen.resets_at && known.resets_at ? *seen.resets_at - *known.resets_at : Millis::zero();
  const bool same_window = std::chrono::abs(later_by) <= same_reset;
  switch (freshness) {
    case Freshness::undated:
      return same_window ? seen.used_percent > known.used_percent : later_by > Millis::zero();
    case Freshness::repeated:
      return same_window && std::abs(seen.used_percent - known.used_percent) < 0.5;
    case Freshness::fresh:
      break;
  }
  return true;
}

void merge_window(std::optional<UsageWindow>& known, const std::optional<UsageWindow>& seen,
                  Freshness freshness, WallTime now, UsageNews& news) {
  if (!seen || !seen->is_current(now)) {
    return;
  }
  // Figures dated ahead of now, after the clock was put back, would otherwise stand for good.
  if (known && known->seen_at <= now + same_reset &&
      (seen->seen_at <= known->seen_at ||
       (known->is_current(now) && !replaces(*seen, *known, freshness)))) {
    return;
  }
  if (freshness != Freshness::repeated) {
    const bool lower = seen->used_percent < (known ? known->used_percent : 100);
    news.reached_limit = news.reached_limit || is_full(seen, now);
    news.dropped = news.dropped || (lower && freshness == Freshness::fresh);
  }
  known = seen;
}

}  // namespace

UsageNews merge(Usage& known, const Usage& seen, Freshness freshness, WallTime now) {
  UsageNews news;
  merge_window(known.five_hour, seen.five_hour, freshness, now, news);
  merge_window(known.seven_day, seen.seven_day, freshness, now, news);
  news.dropped = news.dropped && !is_full(known.five_hour, now) && !is_full(known.seven_day, now);
  return news;
}

bool is_full(const std::optional<UsageWindow>& window, WallTime now) {
  return window && window->is_current(now) && window->used_percent >= 100;
}

std::optional<WallTime> last_seen(const Usage& usage) {
  const auto when = [](const std::optional<UsageWindow>& window) {
    return window ? std::optional(window->seen_at) : std::nullopt;
  };
  return std::max(when(usage.five_hour), when(usage.seven_day));
}

double percent_left(const std::optional<UsageWindow>& window) {
  return 100 - std::min(window ? window->used_percent : 0, 100.0);
}

}  // namespace cmdq
