#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace cmdq::text {

struct Range {
  int first = 0;
  int last = 0;

  bool operator==(const Range&) const = default;
};

// As in "1,3-5". Unset unless it names at least one number, and all are from 1 up.
std::optional<std::vector<Range>> parse_ranges(std::string_view text);

}  // namespace cmdq::text
