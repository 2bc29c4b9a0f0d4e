#pragma once

#include "tui/ui.hpp"

namespace cmdq::tui {

// The digest as a list to walk: each task with its evidence and its diff, and one key to decide.
void open_digest(Ui& ui);

}  // namespace cmdq::tui
