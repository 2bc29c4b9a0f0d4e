#pragma once

#include "tui/input.hpp"

namespace cmdq::tui {

// The rows by which a key moves: an arrow, a page key, Home or End. Unset for any other.
std::optional<int> rows_to_move(const Key& key, int page, int all);

}  // namespace cmdq::tui
