#pragma once

#include "tui/ui.hpp"

namespace cmdq::tui {

void ask_for_new_session(Ui& ui);

// Asks for a folder and for some of its git repositories, and starts a session in each.
void ask_for_workspace(Ui& ui);

}  // namespace cmdq::tui
