#pragma once

#include <string_view>

#include "export/document.hpp"

namespace cmdq::exporting {

// HTML stays text, since in a reply it is more often code than markup.
std::vector<Block> parse_markdown(std::string_view source);

}  // namespace cmdq::exporting
