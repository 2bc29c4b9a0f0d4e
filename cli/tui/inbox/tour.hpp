#pragma once

#include "cli/tui/desk.hpp"

namespace cmdq::cli::tui {

// Sample cards on the real pages. While it is open the desk runs no command.
void open_tour(Desk& desk);

}  // namespace cmdq::cli::tui
