#pragma once

#include <string_view>
#include <vector>

namespace cmdq::text {

// Those of the names that a mistyped or shortened word was most likely meant to be; at most three.
std::vector<std::string_view> nearest(std::string_view typed,
                                      const std::vector<std::string_view>& names);

}  // namespace cmdq::text
