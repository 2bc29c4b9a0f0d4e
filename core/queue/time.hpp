#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

namespace cmdq {

using Millis = std::chrono::milliseconds;
using Seconds = std::chrono::seconds;
using WallTime = std::chrono::sys_time<Millis>;

// Counts only while the machine is awake, so that a sleeping laptop does not look like a hung run.
struct AwakeClock {
  using duration = Millis;
};
using AwakeTime = std::chrono::time_point<AwakeClock>;

// Resets follow the wall clock; watchdogs follow the awake one.
struct Now {
  WallTime wall;
  AwakeTime awake;
};

// Anything past the year 2100 is not a time in seconds, and would park the queue for good.
constexpr std::optional<WallTime> from_epoch_seconds(double seconds) {
  if (seconds <= 0 || seconds > 4.1e9) {
    return std::nullopt;
  }
  return WallTime(std::chrono::round<Seconds>(std::chrono::duration<double>(seconds)));
}

// Sources round a reset differently, so two this close are the same.
constexpr Seconds same_reset{120};

// Where unset means never.
constexpr std::optional<Millis> sooner(std::optional<Millis> a, std::optional<Millis> b) {
  return a && b ? std::min(a, b) : std::max(a, b);
}

constexpr Seconds longest_backoff{3600};

// The pause after a number of failures in a row: 5 s, doubling up to an hour.
constexpr Seconds backoff(int failures) {
  return std::min(Seconds(5 << std::clamp(failures - 1, 0, 10)), longest_backoff);
}

// A pause with far more left than any can have began before the clock was set back, and is over.
constexpr bool is_backoff_over(WallTime ends_at, WallTime now) {
  return ends_at <= now || ends_at > now + 2 * longest_backoff;
}

}  // namespace cmdq
