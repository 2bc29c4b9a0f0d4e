#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/language/message.hpp"
#include "core/queue/task.hpp"
#include "core/queue/usage.hpp"

namespace cmdq {

enum class HoldKind : std::uint8_t { limit, login, billing, outage, setup };
constexpr std::array<std::string_view, 5> names_of(HoldKind /*tag*/) {
  return {"limit", "login", "billing", "outage", "setup"};
}

// Something wrong with an account rather than with a task, as a run reports it.
struct Obstacle {
  HoldKind kind = HoldKind::limit;
  std::string model_family;  // In lower case; empty for the whole account.
  Message reason;
  Message advice;
  std::optional<WallTime> until;
  bool paid_overage = false;  // The server still answers, for money, so trying it is not free.
  bool foreseen = false;      // Read from usage figures, rather than met by a run.

  // It is a used-up quota, which comes back with time.
  bool resets() const { return kind == HoldKind::limit || paid_overage; }
  bool binds(const std::optional<std::string>& model) const;
  bool operator==(const Obstacle&) const = default;
};

enum class LimitOf : std::uint8_t { hours, week, unknown };

Message name_of_limit(LimitOf window);
// "Opus limit".
Message name_of_limit(const std::string& model);
// A limit on the whole account.
Obstacle account_limit(Message reason, std::optional<WallTime> until);
// A limit past which the server goes on answering, for money.
Obstacle overage_obstacle(std::optional<WallTime> resets_at);
// The limit that the figures show, if a window is full.
std::optional<Obstacle> limit_in(const Usage& usage, WallTime now);
// Gives a limit that names no reset ahead the reset of the window that the figures show as full.
Obstacle with_known_reset(Obstacle obstacle, const Usage& usage, WallTime now);

// An obstacle on record. It stands until a run that started after it is served.
struct Hold {
  std::string account;
  Obstacle obstacle;
  WallTime raised_at{};
  WallTime next_try{};
  int failed_tries = 0;  // In a row, with no usable reset time.
  RunId newest_run{};    // When it was last raised. Any later run that it binds is its probe.

  bool binds(const std::string& on_account, const std::optional<std::string>& model) const;
  bool is_probed_by(RunId run) const { return run > newest_run; }
  bool is_due(WallTime now) const {
    return obstacle.until ? next_try <= now : is_backoff_over(next_try, now);
  }
  // Waiting alone is unlikely to end it.
  bool needs_person() const;
};

struct Report {
  std::string account;
  std::optional<std::string> model;
  RunId run{};
  RunId newest_run{};
  WallTime at{};
};

enum class Raised : std::uint8_t {
  already,  // Nothing changed.
  again,    // A probe met it again, or its reset has moved.
  anew,
};

// Records an obstacle. The next try is at the reset plus `resume_buffer` or, if the reset is
// unknown or already past, after a pause that grows with each failed probe. A reset that is on
// record stands until it has passed or another is named.
Raised raise_hold(std::vector<Hold>& holds, Obstacle obstacle, const Report& report,
                  Seconds resume_buffer);

// Lifts the holds that real model output in this run disproves. True if there were any.
bool lift_holds(std::vector<Hold>& holds, const Report& served, bool known_to_be_unpaid);

}  // namespace cmdq
