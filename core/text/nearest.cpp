#include "core/text/nearest.hpp"

#include <algorithm>

namespace cmdq::text {
namespace {

// How many letters must be added, dropped, changed or swapped with their neighbour.
std::size_t slips_between(std::string_view a, std::string_view b) {
  std::vector slips(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        slips[i][j] = i + j;
        continue;
      }
      slips[i][j] = std::min({slips[i - 1][j] + 1, slips[i][j - 1] + 1,
                              slips[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        slips[i][j] = std::min(slips[i][j], slips[i - 2][j - 2] + 1);
      }
    }
  }
  return slips.back().back();
}

}  // namespace

std::vector<std::string_view> nearest(std::string_view typed,
                                      const std::vector<std::string_view>& names) {
  constexpr std::size_t longest_name = 40;
  constexpr std::size_t most_named = 3;
  std::vector<std::string_view> found;
  if (typed.empty() || typed.size() > longest_name) {
    return found;
  }
  std::size_t fewest = typed.size() > 4 ? 2 : 1;
  for (const std::string_view name : names) {
    const bool is_its_start = typed.size() > 2 && name.starts_with(typed);
    const std::size_t slips = is_its_start ? 1 : slips_between(typed, name);
    if (slips < fewest) {
      found.clear();
      fewest = slips;
    }
    if (slips == fewest && found.size() < most_named) {
      found.push_back(name);
    }
  }
  return found;
}

}  // namespace cmdq::text
