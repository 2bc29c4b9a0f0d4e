#pragma once

#include <functional>
#include <map>

#include "core/queue/habits.hpp"
#include "core/queue/ledger.hpp"

// Works out what the person has used of an account from what cmdq can see of that.
namespace cmdq {

// The last that was reported of one window.
struct PastWindow {
  bool is_weekly = false;
  WallTime resets_at{};
  double used = 0;
  WallTime seen_at{};
  bool was_met = false;  // It was full while the person was at work.

  WallTime opened_at() const;
};

// One run in the ledger.
struct QueuesUse {
  WallTime from{};
  WallTime to{};
  Shares shares;
  double tokens = 0;  // As weight_of() counts them.
};

// By the start of their half hour, as weight_of() counts them.
using TokenCounts = std::map<WallTime, double>;

struct Evidence {
  TokenCounts own_tokens;  // From the person's saved sessions.
  std::vector<PastWindow> windows;
  std::vector<QueuesUse> runs;  // By their start.
};

// Quota follows price more closely than it follows a plain count.
double weight_of(const Tokens& tokens);

// What the runs had used of that window when it was last seen.
double queues_part(const PastWindow& window, const std::vector<QueuesUse>& runs);

// The tokens say when the person worked, and the windows, less the queue's part, how much a token
// takes. Use that no token explains, as from another machine, is spread over its window.
Habits learn(const Evidence& evidence, WallTime now,
             const std::function<Seconds(WallTime)>& utc_offset_at);

struct Learnt {
  Habits habits;
  WallTime at{};  // The person's sessions have been counted up to then.
  bool had_figures = false;
};

// Until there is enough to go by, each new figure may be the one that was missing.
inline Seconds time_to_relearn(const Habits& habits) {
  return habits.is_known() ? Seconds(3600) : Seconds(300);
}

// What the queue's use of an account has meant for the person.
struct Bargain {
  double would_have_lapsed = 0;         // In percent of a 5-hour window.
  std::optional<PastWindow> limit_met;  // The latest that they met and the queue had a part in.
  double part_in_limit = 0;
};
// Of the windows that have reset since then, or are full.
Bargain bargain_since(const Evidence& evidence, WallTime since, WallTime now);

}  // namespace cmdq
