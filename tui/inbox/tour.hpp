#pragma once

#include "tui/ui.hpp"

namespace cmdq::tui {

// Sample cards on the real pages. Their keys call no operation.
void open_tour(Ui& ui);

}  // namespace cmdq::tui
