#pragma once

#include "tui/ui.hpp"

namespace cmdq::tui {

// What can be done with several tasks together. Those that refuse are named, and the rest go ahead.
Offers offers_for_marked(Ui& ui, const std::set<TaskId>& marked, const Handler& unmark);

}  // namespace cmdq::tui
