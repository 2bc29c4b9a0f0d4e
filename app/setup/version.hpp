#pragma once

#include <string_view>
#include <vector>

namespace cmdq::app {

std::string_view own_version();
// In a form that compares as versions do.
std::vector<int> version_numbers(std::string_view version);

}  // namespace cmdq::app
