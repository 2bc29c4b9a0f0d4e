#pragma once

#include <algorithm>
#include <chrono>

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

// The pause after a number of failures in a row: 5 s, doubling up to an hour.
constexpr Seconds backoff(int failures) {
  return std::min(Seconds(5 << std::clamp(failures - 1, 0, 10)), Seconds(3600));
}

}  // namespace cmdq
