#pragma once

#include "tui/input.hpp"
#include "tui/lines.hpp"

namespace cmdq::tui {

// The rows by which a key moves: an arrow, a page key, Home or End. Unset for any other.
std::optional<int> rows_to_move(const Key& key, int page, int all);

// Those in view, for a `top` that it keeps within bounds.
Lines window_on(const Lines& lines, int& top, int height);

}  // namespace cmdq::tui
