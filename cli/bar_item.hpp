#pragma once

#include <string>

#include "cli/overview.hpp"

// `cmdq status --format`. Only cmdq's own words and numbers go in, since each bar reads markup.
namespace cmdq::cli {

// Throws std::invalid_argument for a bar that it does not know.
void print_bar_item(const std::string& bar, const Overview& overview, const os::Paths& paths);

}  // namespace cmdq::cli
