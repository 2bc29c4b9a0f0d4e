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
};

Overview overview(Context& context);

}  // namespace cmdq::cli
