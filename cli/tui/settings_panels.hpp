#pragma once

#include "cli/tui/desk.hpp"

namespace cmdq::cli::tui {

// Every setting of the one table, but for the keys.
void open_settings(Desk& desk);
// Every key, and the place to reassign them.
void open_keys(Desk& desk);
// The questions of the first start, unless they have been answered.
void welcome(Desk& desk);

}  // namespace cmdq::cli::tui
