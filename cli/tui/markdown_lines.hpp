#pragma once

#include "cli/tui/lines.hpp"

namespace cmdq::cli::tui {

Lines markdown_lines(std::string_view source, int width);

}  // namespace cmdq::cli::tui
