#pragma once

#include "tui/ui.hpp"

namespace cmdq::tui {

// The keys that work in every view and panel, unless something is being typed there.
Offers global_offers(Ui& ui);

}  // namespace cmdq::tui
