#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/agents/adapter.hpp"
#include "core/config/settings.hpp"
#include "core/store/store.hpp"

namespace cmdq::broker {

// Asks the client for the usage of each account whose row says that a check is wanted.
class UsageChecks {
 public:
  explicit UsageChecks(os::Paths paths) : paths_(std::move(paths)) {}

  // Records the answers that have come, and starts what is wanted. Call it in a write transaction.
  void tend(store::Store& store, const config::Settings& settings, Now now);

  std::vector<int> fds() const;
  // Unset when no check is under way.
  std::optional<Millis> time_to_next_deadline(Now now) const;

 private:
  struct Running {
    os::Fd input;  // Open while the client has yet to answer, if it needs that.
    os::Fd lifeline;
    AwakeTime deadline{};
  };

  std::optional<agents::UsageAnswer> advance(const Account& account,
                                             const config::Settings& settings, Now now);

  os::Paths paths_;
  std::map<std::string, Running> running_;
};

}  // namespace cmdq::broker
