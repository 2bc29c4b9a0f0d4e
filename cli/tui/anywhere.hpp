#pragma once

#include "cli/tui/desk.hpp"

namespace cmdq::cli::tui {

// The keys that work in every view and panel, unless something is being typed there.
Offers offers_anywhere(Desk& desk);

}  // namespace cmdq::cli::tui
