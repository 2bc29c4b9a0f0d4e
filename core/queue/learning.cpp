#include "core/queue/learning.hpp"

#include <algorithm>

#include "core/queue/budget.hpp"

namespace cmdq {
namespace {

namespace chrono = std::chrono;

// The ledger misses a run's first request, or its last. So much of a window is not put down to the
// person.
constexpr double ledgers_slack = 6;
// Until the figures say otherwise. The weight is in percent of a 5-hour window.
constexpr double likely_week_per_window = 0.07;
constexpr double weight_of_likely = 20;

struct Span {
  WallTime from;
  WallTime to;
};

// The share of the first that lies in the second.
double overlap(Span part, Span whole) {
  const auto [from, to] = part;
  const auto [start, end] = whole;
  if (from == to) {
    return start <= from && from < end ? 1 : 0;
  }
  return std::max(chrono::duration<double>(std::min(to, end) - std::max(from, start)) / (to - from),
                  0.0);
}

double busiest_five_hours(const TokenCounts& tokens) {
  double most = 0;
  double sum = 0;
  auto oldest = tokens.begin();
  for (const auto& [start, count] : tokens) {
    sum += count;
    for (; oldest->first <= start - five_hours; ++oldest) {
      sum -= oldest->second;
    }
    most = std::max(most, sum);
  }
  return most;
}

class Learner {
 public:
  Learner(const Evidence& evidence, WallTime now)
      : evidence_(evidence), now_(now), busiest_(busiest_five_hours(evidence.own_tokens)) {
    for (const PastWindow& window : evidence.windows) {
      if (window.opened_at() < now - memory) {
        continue;  // Its tokens are partly forgotten.
      }
      const double queues = queues_part(window, evidence.runs);
      seen_.push_back({.window = window,
                       .persons = std::max(window.used - queues, 0.0),
                       .tokens = sum_in(evidence.own_tokens, window),
                       .is_shared = queues > 0});
    }
  }

  // In percent of a 5-hour window, by the start of each half hour.
  std::map<WallTime, double> use() const {
    const double rate = percent_per_token();
    std::map<WallTime, double> use;
    for (const auto& [start, tokens] : evidence_.own_tokens) {
      use[start] = tokens * rate;
    }
    for (const Seen& each : seen_) {
      const double unexplained =
          each.persons - (each.tokens * rate) - (each.is_shared ? ledgers_slack : 0);
      // Where both worked here at once, the ledger has only guessed whose the use was.
      const bool is_guess = each.is_shared && each.tokens > 0;
      if (!each.window.is_weekly && !is_guess && unexplained > 0) {
        spread(unexplained, each, rate, use);
      }
    }
    return use;
  }

  // It is the same whoever uses the account, so it needs no ledger. Where no 5-hour window was
  // reported, the person was alone.
  double week_per_window(const std::map<WallTime, double>& use) const {
    double of_weeks = likely_week_per_window * weight_of_likely;
    double of_windows = weight_of_likely;
    for (const PastWindow& week : evidence_.windows) {
      if (!week.is_weekly || week.opened_at() < now_ - memory) {
        continue;
      }
      of_weeks += week.used;
      of_windows += sum_in(use, week);
      for (const PastWindow& hours : evidence_.windows) {
        const double inside = hours.is_weekly
                                  ? 0
                                  : overlap({hours.opened_at(), hours.seen_at},
                                            {week.opened_at(), week.seen_at + same_reset});
        of_windows += inside > 0 ? inside * (hours.used - sum_in(use, hours)) : 0;
      }
    }
    return std::clamp(of_weeks / of_windows, 0.02, 0.5);
  }

 private:
  struct Seen {
    PastWindow window;
    double persons = 0;
    double tokens = 0;
    bool is_shared = false;
  };

  double sum_in(const std::map<WallTime, double>& amounts, const PastWindow& window) const {
    double sum = 0;
    for (auto each = amounts.upper_bound(window.opened_at() - HalfHours(1));
         each != amounts.end() && each->first < window.seen_at; ++each) {
      // The half hour that is under way has all of its use behind it.
      const WallTime end =
          std::min<WallTime>(each->first + HalfHours(1), std::max(now_, each->first));
      sum += each->second * overlap({each->first, end}, {window.opened_at(), window.seen_at});
    }
    return sum;
  }

  // 0 until the figures have risen enough to tell.
  double rate_in(const std::function<bool(const Seen&)>& counts, double least_percent) const {
    double percent = 0;
    double tokens = 0;
    for (const Seen& each : seen_) {
      if (each.tokens > 0 && counts(each)) {
        percent += each.persons;
        tokens += each.tokens;
      }
    }
    // With few tokens, the use may well have come from elsewhere.
    return percent >= least_percent && tokens >= busiest_ / 5 ? percent / tokens : 0;
  }

  double queues_rate() const {
    double percent = 0;
    double tokens = 0;
    for (const QueuesUse& run : evidence_.runs) {
      percent += run.tokens > 0 ? run.shares.five_hour : 0;
      tokens += run.tokens;
    }
    return percent >= 10 ? percent / tokens : 0;
  }

  // Windows that the person had to themselves tell it best. Until there are some, it is the highest
  // that anything suggests, since the ledger takes part of their use where they overlap.
  double percent_per_token() const {
    const double alone =
        rate_in([](const Seen& each) { return !each.window.is_weekly && !each.is_shared; }, 50);
    const double suggested =
        std::max({rate_in([](const Seen& each) { return !each.window.is_weekly; }, 10),
                  rate_in([](const Seen& each) { return each.window.is_weekly; }, 1) /
                      likely_week_per_window,
                  queues_rate()});
    // Five hours can hold little more than one window.
    constexpr double most_in_five_hours = 130;
    return alone > 0 ? alone : std::min(suggested, most_in_five_hours / std::max(busiest_, 1.0));
  }

  // A little more than their tokens explain was most likely used at the same times.
  void spread(double unexplained, const Seen& each, double rate,
              std::map<WallTime, double>& use) const {
    const WallTime from = each.window.opened_at();
    const WallTime to = std::max(each.window.seen_at, from);
    const double with_tokens = std::min(unexplained, each.tokens * rate);
    for (WallTime start = chrono::floor<HalfHours>(from); start <= to; start += HalfHours(1)) {
      const WallTime end = start + HalfHours(1);
      use[start] += (unexplained - with_tokens) * overlap({from, to}, {start, end});
      if (const auto tokens = evidence_.own_tokens.find(start);
          tokens != evidence_.own_tokens.end() && with_tokens > 0) {
        use[start] +=
            with_tokens * overlap({start, end}, {from, to}) * tokens->second / each.tokens;
      }
    }
  }

  const Evidence& evidence_;
  WallTime now_;
  double busiest_;
  std::vector<Seen> seen_;
};

}  // namespace

WallTime PastWindow::opened_at() const {
  return resets_at - (is_weekly ? Millis(seven_days) : Millis(five_hours));
}

double weight_of(const Tokens& tokens) {
  return static_cast<double>(tokens.input) + (0.1 * static_cast<double>(tokens.cached)) +
         (5 * static_cast<double>(tokens.output));
}

double queues_part(const PastWindow& window, const std::vector<QueuesUse>& runs) {
  constexpr chrono::days longest_run{1};
  double part = 0;
  for (auto run =
           std::ranges::lower_bound(runs, window.opened_at() - longest_run, {}, &QueuesUse::from);
       run != runs.end() && run->from <= window.seen_at; ++run) {
    // A run's time goes on a little past its last report.
    part += (window.is_weekly ? run->shares.seven_day : run->shares.five_hour) *
            overlap({run->from, run->to},
                    {window.opened_at(), std::min(window.seen_at + same_reset, window.resets_at)});
  }
  return std::min(part, window.used);
}

Habits learn(const Evidence& evidence, WallTime now,
             const std::function<Seconds(WallTime)>& utc_offset_at) {
  const Learner learner(evidence, now);
  std::map<WallTime, double> use = learner.use();
  const double week_per_window = learner.week_per_window(use);
  std::erase_if(use, [&](const auto& each) {
    return each.second <= 0 || each.first < now - memory || each.first > now;
  });
  if (use.empty()) {
    return {};
  }
  const auto slot_of = [&](WallTime time) {
    return Slot(chrono::floor<HalfHours>(time.time_since_epoch() + utc_offset_at(time)));
  };
  Habits::Record record{.first = chrono::floor<chrono::days>(slot_of(use.begin()->first)),
                        .utc_offset = utc_offset_at(now),
                        .week_per_window = week_per_window};
  record.use.resize(static_cast<std::size_t>(std::max((slot_of(now) - record.first).count(), {})));
  for (const auto& [start, amount] : use) {
    if (const auto index = static_cast<std::size_t>((slot_of(start) - record.first).count());
        index < record.use.size()) {
      record.use[index] += static_cast<float>(amount);
    }
  }
  return Habits(std::move(record));
}

Bargain bargain_since(const Evidence& evidence, WallTime since, WallTime now) {
  Bargain bargain;
  std::vector<QueuesUse> recent;
  std::ranges::copy_if(evidence.runs, std::back_inserter(recent),
                       [&](const QueuesUse& run) { return run.to >= since; });
  for (const PastWindow& window : evidence.windows) {
    const double part = window.resets_at > since ? queues_part(window, evidence.runs) : 0;
    if (window.was_met && part >= 1) {
      bargain.limit_met = window;
      bargain.part_in_limit = part;
    } else if (!window.is_weekly && window.resets_at <= now) {
      bargain.would_have_lapsed += std::min(part, queues_part(window, recent));
    }
  }
  return bargain;
}

}  // namespace cmdq
