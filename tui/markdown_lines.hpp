#pragma once

#include "tui/lines.hpp"

namespace cmdq::tui {

Lines markdown_lines(std::string_view source, int width);

}  // namespace cmdq::tui
