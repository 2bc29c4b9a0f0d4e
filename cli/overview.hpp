#pragma once

#include <map>
#include <optional>
#include <vector>

#include "cli/context.hpp"

namespace cmdq::cli {

// What `cmdq status` shows.
struct Overview {
  std::optional<pid_t> broker;
  Switches switches;
  std::map<Status, std::size_t> counts;
  std::vector<Account> accounts;
  std::vector<Hold> holds;
  std::vector<store::BlockedTask> blocked;  // One for each cause.
  bool has_budget = false;
  std::map<std::string, Ceilings> ceilings;  // By account.

  std::size_t unread = 0;
  std::size_t cards = 0;
  Agent own_agent = Agent::claude;  // Whose figures a bar shows.

  Ceilings ceilings_of(const std::string& account) const {
    return ceilings.contains(account) ? ceilings.at(account) : Ceilings();
  }
};

Overview overview(Context& context);

// Takes in the sessions' figures. If an account's are still old, a running broker is asked to check
// them, which this does not wait for.
void bring_usage_up_to_date(Context& context);
// Has the broker check every account now, and waits for that.
void check_usage_now(Context& context);

}  // namespace cmdq::cli
