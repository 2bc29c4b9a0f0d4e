#pragma once

#include "cli/tui/desk.hpp"

namespace cmdq::cli::tui {

void ask_for_new_session(Desk& desk);

// Asks for a folder and for some of its git repositories, and starts a session in each.
void ask_for_workspace(Desk& desk);

}  // namespace cmdq::cli::tui
