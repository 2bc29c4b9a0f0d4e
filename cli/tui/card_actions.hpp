#pragma once

#include "cli/tui/desk.hpp"

namespace cmdq::cli::tui {

// All that can be done with the task now. It asks the commands' own rules, on a copy.
Offers card_offers(Desk& desk, TaskId id);

// Asks first, if joining or leaving a chain would cost the task the session that it has begun.
Handler before_starting_over(Desk& desk, const Task& task, const Handler& run);

// The usual ones for the agent, its default, and any other by name. Empty stands for the default.
void pick_model(Desk& desk, Agent agent, const std::function<void(const std::string&)>& accept);
void pick_priority(Desk& desk, Priority current, const std::function<void(Priority)>& accept);
void pick_account(Desk& desk, const std::function<void(const Account&)>& accept);

}  // namespace cmdq::cli::tui
