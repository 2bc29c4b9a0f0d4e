#include "core/queue/habits.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cmdq {
namespace {

namespace chrono = std::chrono;

// These were chosen in the simulation, on the seeds that it calls its tuning seeds.
constexpr double days_to_half_weight = 10;
constexpr double weight_of_same_weekday = 3;
constexpr double high_quantile = 0.95;
constexpr double high_margin = 1.15;
constexpr double deviations_over_days = 3;
// People come and go earlier or later than on any day before.
constexpr chrono::minutes leeway{20};

// After that, nothing is kept until they use the account again.
constexpr chrono::weeks longest_holiday{3};

bool is_weekend(chrono::local_days day) {
  return chrono::weekday(day).iso_encoding() > 5;
}

template <class Samples>
double quantile_of(Samples samples, double share) {
  using Each = Samples::value_type;
  std::ranges::sort(samples, {}, &Each::use);
  double left = 0;
  for (const Each& each : samples) {
    left += share * each.weight;
  }
  for (const Each& each : samples) {
    left -= each.weight;
    if (left <= 0) {
      return each.use;
    }
  }
  return 0;
}

struct Spread {
  double mean = 0;
  double variance = 0;
};

template <class Samples>
Spread spread_of(const Samples& samples) {
  double weight = 0;
  double sum = 0;
  double squares = 0;
  for (const auto& each : samples) {
    weight += each.weight;
    sum += each.weight * each.use;
    squares += each.weight * each.use * each.use;
  }
  const double mean = weight > 0 ? sum / weight : 0;
  return {mean, weight > 0 ? std::max((squares / weight) - (mean * mean), 0.0) : 0};
}

// Calls `visit(from, to)` with the part of the span that lies in each calendar day.
template <class Time, class Visit>
void for_each_day(Time from, Time to, const Visit& visit) {
  while (from < to) {
    const Time end = std::min<Time>(chrono::floor<chrono::days>(from) + chrono::days(1), to);
    visit(from, end);
    from = end;
  }
}

}  // namespace

Habits::Habits(Record record) : record_(std::move(record)), totals_{0} {
  for (const float use : record_.use) {
    totals_.push_back(totals_.back() + use);
  }
  const auto first = chrono::floor<chrono::days>(record_.first);
  const auto last = chrono::floor<chrono::days>(record_.first + HalfHours(record_.use.size()));
  const auto use_in = [&](LocalTime from, Millis length) {
    return total_until(from + length) - total_until(from);
  };

  const auto is_idle = [&](chrono::local_days day) {
    return day >= first && day <= last && use_in(day, chrono::days(1)) < 1;
  };
  // A week or more with no use was a holiday, and says nothing of the next. Nor does it age the
  // rest.
  const auto is_holiday = [&](chrono::local_days day) {
    chrono::days before{0};
    chrono::days after{0};
    while (is_idle(day - before)) {
      ++before;
    }
    while (is_idle(day + after)) {
      ++after;
    }
    return before + after > chrono::weeks(1);
  };

  std::vector<Sample> hours;
  int days_used = 0;
  double age = 0;
  for (auto day = last; day >= first; day -= chrono::days(1)) {
    if (is_holiday(day)) {
      continue;
    }
    const double weight = std::exp2(-age++ / days_to_half_weight);
    past_days_.push_back({day, weight});
    days_used += is_idle(day) ? 0 : 1;
    for (chrono::hours hour{0}; hour < chrono::days(1); ++hour) {
      if (const double use = use_in(day + hour, chrono::hours(1)); use > 0) {
        hours.push_back({use, weight * use});
      }
    }
  }
  busy_hour_ = quantile_of(std::move(hours), 0.75);
  const bool has_left = use_in(last - longest_holiday, longest_holiday + chrono::days(1)) < 1;
  if (days_of_history() < 7 || days_used < 3 || has_left) {
    past_days_.clear();
  }
}

int Habits::days_of_history() const {
  return static_cast<int>(
      std::min<chrono::days>(chrono::ceil<chrono::days>(HalfHours(record_.use.size())), memory)
          .count());
}

Habits::LocalTime Habits::local(WallTime time) const {
  return LocalTime(time.time_since_epoch() + record_.utc_offset);
}

double Habits::total_until(LocalTime time) const {
  const double place = chrono::duration<double, HalfHours::period>(time - record_.first).count();
  if (place <= 0 || place >= static_cast<double>(record_.use.size())) {
    return place <= 0 ? 0 : totals_.back();
  }
  const auto slot = static_cast<std::size_t>(place);
  return totals_[slot] + (record_.use[slot] * (place - static_cast<double>(slot)));
}

std::vector<Habits::Sample> Habits::samples(LocalTime from, LocalTime to) const {
  const auto day = chrono::floor<chrono::days>(from + ((to - from) / 2));
  const LocalTime end = record_.first + HalfHours(record_.use.size());
  std::vector<Sample> found;
  found.reserve(past_days_.size());
  for (const PastDay& past : past_days_) {
    const chrono::days back = day - past.day;
    if (to - back <= end && is_weekend(past.day) == is_weekend(day)) {
      found.push_back({total_until(to - back) - total_until(from - back),
                       past.weight * (back.count() % 7 == 0 ? weight_of_same_weekday : 1)});
    }
  }
  return found;
}

Need Habits::need_between(WallTime from, WallTime to) const {
  const Need over_days = need_over_days(from, to);
  if (from >= to || to - from > chrono::days(1)) {
    return over_days;
  }
  // The span keeps its length, so that the need melts to nothing as it closes.
  const auto high_if_shifted = [&](Millis by) {
    return quantile_of(samples(local(from) + by, local(to) + by), high_quantile);
  };
  return {over_days.usual, high_margin * std::max({over_days.usual, high_if_shifted(-leeway),
                                                   high_if_shifted(leeway)})};
}

Need Habits::need_over_days(WallTime from, WallTime to) const {
  Spread all;
  for_each_day(local(from), local(to), [&](LocalTime start, LocalTime end) {
    const Spread day = spread_of(samples(start, end));
    all = {all.mean + day.mean, all.variance + day.variance};
  });
  return {all.mean, all.mean + (deviations_over_days * std::sqrt(all.variance))};
}

std::array<std::array<double, 24>, 7> Habits::week() const {
  const LocalTime end = record_.first + HalfHours(record_.use.size());
  std::array<std::array<double, 24>, 7> means{};
  for (unsigned weekday = 0; weekday < means.size(); ++weekday) {
    for (unsigned hour = 0; hour < 24; ++hour) {
      std::vector<Sample> found;
      for (const PastDay& past : past_days_) {
        const LocalTime start = past.day + chrono::hours(hour);
        if (chrono::weekday(past.day).iso_encoding() == weekday + 1 && start < end) {
          found.push_back(
              {total_until(start + chrono::hours(1)) - total_until(start), past.weight});
        }
      }
      means.at(weekday).at(hour) = spread_of(found).mean;
    }
  }
  return means;
}

double Habits::replayed(WallTime from, WallTime to, unsigned luck) const {
  const LocalTime end = record_.first + HalfHours(record_.use.size());
  double use = 0;
  for_each_day(local(from), local(to), [&](LocalTime start, LocalTime stop) {
    const auto day = chrono::floor<chrono::days>(start);
    std::vector<Sample> days_back;
    for (const PastDay& past : past_days_) {
      if (past.day + chrono::days(1) <= end && is_weekend(past.day) == is_weekend(day)) {
        days_back.push_back({static_cast<double>((day - past.day).count()), past.weight});
      }
    }
    // The same for the whole of one day, and spread evenly over the values of `luck`.
    const double share = std::fmod(
        (luck * std::numbers::phi) + (static_cast<double>(day.time_since_epoch().count()) *
                                      (luck + 1) * std::numbers::sqrt2),
        1.0);
    const chrono::days back(std::lround(quantile_of(std::move(days_back), share)));
    use += total_until(stop - back) - total_until(start - back);
  });
  return use;
}

}  // namespace cmdq
