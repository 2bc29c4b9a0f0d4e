#pragma once

#include <string>

#include "cli/context.hpp"
#include "core/language/message.hpp"

namespace cmdq::cli {

// "20% of each 5-hour window is kept for you; …", or that the queue may use everything.
Message describe_budget(const config::Settings& settings);

bool is_budget_chosen(Context& context);
// From the answers to the two first-use questions, either of which may be blank. Throws
// std::invalid_argument.
config::Change back_at_change(const std::string& typed);
config::Change weekly_reserve_change(const std::string& typed);
// Asks them, if this is a terminal and the user has never said.
void ask_about_budget_if_open(Context& context);

}  // namespace cmdq::cli
