#pragma once

#include "tui/ui.hpp"

namespace cmdq::tui {

// New ones are for the project in that folder.
void open_routines(Ui& ui, const std::string& folder);
void ask_for_import(Ui& ui, const std::string& folder);

}  // namespace cmdq::tui
