#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/language/message.hpp"
#include "core/queue/habits.hpp"
#include "core/queue/time.hpp"
#include "core/queue/usage.hpp"

namespace cmdq {

constexpr std::chrono::hours five_hours{5};
constexpr std::chrono::days seven_days{7};
// How long after a prompt the person counts as being at work.
constexpr std::chrono::minutes presence{30};

// The times of budget.back_at on either side of now.
struct Returns {
  WallTime last{};
  WallTime next{};
};

// What the person keeps, in percent of a window.
struct Budget {
  int reserve = 0;
  int weekly_reserve = 0;
  int yield = 0;
  std::optional<Returns> back_at;
  int back_at_percent = 100;  // Unlike the others, this is what the queue may use.

  std::optional<WallTime> away_until;  // They have said that they will use nothing before then.

  bool is_set() const { return reserve > 0 || weekly_reserve > 0 || yield > 0 || back_at; }
};

// How much of one window background work may have used by now.
struct Ceiling {
  double percent = 100;
  double used = 0;
  std::string budget;             // The setting or option that it comes from; empty for none.
  std::optional<WallTime> until;  // When it may next rise, or the window be empty again.
  bool is_for_good = false;
  // For a learnt one: what the person is expected to use of this window before it resets.
  std::optional<Need> need;
  std::optional<WallTime> kept_until;
  bool is_for_presence = false;

  bool is_reached(double margin = 0) const { return !budget.empty() && used + margin >= percent; }
};

struct Ceilings {
  Ceiling five_hour;
  Ceiling seven_day;
  WallTime at{};
};

// What is known of the person, on one account.
struct Person {
  std::optional<WallTime> prompted_at;  // In a session of their own.
  Habits habits;                        // Not known while budget.auto is off.
};

// The lowest that apply:
//   budget.auto              To each window that has no reserve set. It keeps what the person is
//                            likely to use before the reset, or more for `presence` after a prompt.
//   reserve, weekly_reserve  Always.
//   yield                    To the 5-hour window, for `presence` after `prompted_at`.
//   back_at_percent          To the 5-hour window that spans a return, until it resets. With no
//                            window open, that is the one which a request would open now.
//   spare work               Nothing at all, except in a 5-hour window's last hour while weekly use
//                            is behind an even pace, and in the week's last day.
// A window past its reset counts as unused.
Ceilings ceilings_at(WallTime now, const Budget& budget, const Usage& usage, const Person& person,
                     bool is_spare = false);

struct Overrun {
  Message reason;
  Ceiling ceiling;
};

// Unset while there is room under both for one more run. Each of the `other_runs` may have a
// request under way that no figure shows yet, so near a ceiling fewer run at once, and at last only
// one.
std::optional<Overrun> reached(const Ceilings& ceilings, int other_runs = 0);

}  // namespace cmdq
