#pragma once

#include <set>
#include <vector>

#include "core/text/times.hpp"

namespace cmdq::text {

// When something recurs, in the local zone.
class Recurrence {
 public:
  // "daily", "weekdays 02:00", "mon,thu 9am", "6h", or the five fields of a cron expression. Throws
  // BadInput if it is unreadable or never comes.
  explicit Recurrence(std::string_view typed);

  // The first time after `now`, however many have been missed. A length counts on from `last`. A
  // time of day comes once on a day when the clocks change, and something hourly goes on through
  // them.
  Moment next_after(Moment now, Moment last) const;

 private:
  void read_words(const std::string& words);
  void read_cron(const std::vector<std::string>& fields);
  bool is_on(std::chrono::local_days day) const;

  std::optional<std::chrono::seconds> length_;
  // An empty set stands for any.
  std::set<int> minutes_;
  std::set<int> hours_;
  std::set<int> days_;
  std::set<int> months_;
  std::set<int> weekdays_;  // Sunday is 0.
  bool takes_either_day_ = false;
};

}  // namespace cmdq::text
