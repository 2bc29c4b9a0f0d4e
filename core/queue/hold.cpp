#include "core/queue/hold.hpp"

#include <algorithm>

namespace cmdq {
namespace {

bool was_probing(const Hold& hold, const Report& report) {
  return hold.binds(report.account, report.model) && hold.is_probed_by(report.run);
}

bool is_same_obstacle(const Hold& hold, const Obstacle& obstacle, const Report& report) {
  return hold.account == report.account && hold.obstacle.kind == obstacle.kind &&
         hold.obstacle.model_family == obstacle.model_family &&
         hold.obstacle.paid_overage == obstacle.paid_overage;
}

}  // namespace

Message name_of_limit(LimitOf window) {
  if (window == LimitOf::unknown) {
    return message("usage_limit", "usage limit");
  }
  return window == LimitOf::week ? message("weekly_limit", "weekly limit")
                                 : message("five_hour_limit", "5-hour limit");
}

Message name_of_limit(const std::string& model) {
  return message("model_limit", "{} limit", model);
}

Obstacle account_limit(Message reason, std::optional<WallTime> until) {
  return {
      .kind = HoldKind::limit,
      .reason = std::move(reason),
      .advice = message("continues_by_itself", "Work continues by itself; `cmdq probe` tries now."),
      .until = until};
}

Obstacle overage_obstacle(std::optional<WallTime> resets_at) {
  return {.kind = HoldKind::billing,
          .reason = message("paid_overage", "limit reached; more would be paid overage"),
          .advice = message("allow_overage",
                            "Work continues after the reset. To pay and go on now, run `cmdq "
                            "config set limits.allow_overage true`."),
          .until = resets_at,
          .paid_overage = true};
}

std::optional<Obstacle> limit_in(const Usage& usage, WallTime now) {
  if (usage.seven_day && is_full(usage.seven_day, now)) {
    return account_limit(name_of_limit(LimitOf::week), usage.seven_day->resets_at);
  }
  if (usage.five_hour && is_full(usage.five_hour, now)) {
    return account_limit(name_of_limit(LimitOf::hours), usage.five_hour->resets_at);
  }
  return std::nullopt;
}

Obstacle with_known_reset(Obstacle obstacle, const Usage& usage, WallTime now) {
  // The figures say nothing of one model's limit.
  if (const auto full = limit_in(usage, now);
      full && obstacle.resets() && obstacle.model_family.empty() && obstacle.until <= now) {
    obstacle.until = full->until;
  }
  return obstacle;
}

bool Obstacle::binds(const std::optional<std::string>& model) const {
  return model_family.empty() || (model && model->find(model_family) != std::string::npos);
}

bool Hold::binds(const std::string& on_account, const std::optional<std::string>& model) const {
  return account == on_account && obstacle.binds(model);
}

bool Hold::needs_person() const {
  return obstacle.kind == HoldKind::login || obstacle.kind == HoldKind::setup ||
         (obstacle.kind == HoldKind::billing && !obstacle.paid_overage);
}

Raised raise_hold(std::vector<Hold>& holds, Obstacle obstacle, const Report& report,
                  Seconds resume_buffer) {
  // A hold that missed the very run that met it would have that task launched again and again.
  if (!obstacle.binds(report.model)) {
    obstacle.model_family.clear();
  }
  if (obstacle.until <= report.at) {
    obstacle.until.reset();
  }
  // What a probe runs into replaces what it was sent to test. A hold whose reset is still ahead
  // stays, for the next probe to confirm or lift.
  const auto replaced = std::erase_if(holds, [&](const Hold& hold) {
    return was_probing(hold, report) && hold.is_due(report.at) &&
           hold.obstacle.until <= report.at && !is_same_obstacle(hold, obstacle, report);
  });

  auto hold = std::ranges::find_if(
      holds, [&](const Hold& known) { return is_same_obstacle(known, obstacle, report); });
  Raised raised = Raised::anew;
  if (hold == holds.end()) {
    hold = holds.insert(hold, Hold{.account = report.account, .raised_at = report.at});
  } else if (!hold->is_probed_by(report.run) && obstacle.until <= hold->obstacle.until) {
    // A run that was already under way has met the same thing.
    return replaced > 0 ? Raised::again : Raised::already;
  } else if (obstacle.until && *obstacle.until - same_reset > hold->obstacle.until) {
    hold->raised_at = report.at;  // Another window has filled up.
  } else {
    raised = Raised::again;
  }

  // A refusal that names no reset says nothing against the one that is known.
  if (obstacle.until || hold->obstacle.until <= report.at) {
    hold->obstacle = obstacle;
  }
  hold->obstacle.foreseen = obstacle.foreseen;
  hold->newest_run = report.newest_run;
  if (const std::optional<WallTime> until = hold->obstacle.until) {
    hold->failed_tries = 0;
    hold->next_try = *until + resume_buffer;
    return raised;
  }
  ++hold->failed_tries;
  // Each try on overage is billed, so those start at the longest pause.
  hold->next_try =
      report.at + (obstacle.paid_overage ? longest_backoff : backoff(hold->failed_tries));
  return raised;
}

bool lift_holds(std::vector<Hold>& holds, const Report& served, bool known_to_be_unpaid) {
  return std::erase_if(holds, [&](const Hold& hold) {
           return was_probing(hold, served) && (known_to_be_unpaid || !hold.obstacle.paid_overage);
         }) > 0;
}

}  // namespace cmdq
