#pragma once

#include "app/inbox/inbox.hpp"
#include "tui/ui.hpp"

namespace cmdq::tui {

// What can be done on any card without answering it.
Offers side_offers(Ui& ui, const inbox::Card& card);

}  // namespace cmdq::tui
