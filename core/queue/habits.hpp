#pragma once

#include <array>
#include <vector>

#include "core/queue/time.hpp"

namespace cmdq {

using HalfHours = std::chrono::duration<std::int64_t, std::ratio<1800>>;
// A half hour by the person's own clock, since habits do not move when the clocks change.
using Slot = std::chrono::local_time<HalfHours>;

// How far back habits are learnt from.
constexpr std::chrono::weeks memory{8};

// Of the person's own use, in percent of a 5-hour window.
struct Need {
  double usual = 0;
  double high = 0;  // They seldom use more.
};

// What the person themselves has used of one account, and so what they are likely to use. It is
// made by learn(), and holds nothing but amounts.
class Habits {
 public:
  struct Record {
    Slot first{};
    std::vector<float> use;  // In each half hour from `first`, in percent of a 5-hour window.
    Seconds utc_offset{};
    double week_per_window = 0;  // What one percent of a 5-hour window is of the week.
  };

  Habits() = default;
  explicit Habits(Record record);

  const Record& record() const { return record_; }
  // It takes a week of history, with use on three days and in the last three weeks.
  bool is_known() const { return !past_days_.empty(); }
  int days_of_history() const;

  // By the same hours on like days. Recent weeks weigh more.
  Need need_between(WallTime from, WallTime to) const;

  // What an hour takes when they are hard at work.
  double busy_hour() const { return busy_hour_; }
  // The mean of each hour, from Monday's first.
  std::array<std::array<double, 24>, 7> week() const;
  // What they would use if each day went as a like day of the past did. `luck` picks the days.
  double replayed(WallTime from, WallTime to, unsigned luck) const;

 private:
  using LocalTime = std::chrono::local_time<Millis>;
  struct PastDay {
    std::chrono::local_days day;
    double weight = 0;
  };
  struct Sample {
    double use = 0;
    double weight = 0;
  };

  // Busy days and quiet ones partly cancel.
  Need need_over_days(WallTime from, WallTime to) const;
  LocalTime local(WallTime time) const;
  double total_until(LocalTime time) const;
  // What they used in those hours on each past day that is like this one.
  std::vector<Sample> samples(LocalTime from, LocalTime to) const;

  Record record_;
  std::vector<double> totals_;  // Before each slot.
  std::vector<PastDay> past_days_;
  double busy_hour_ = 0;
};

}  // namespace cmdq
