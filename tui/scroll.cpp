#include "tui/scroll.hpp"

#include <map>

namespace cmdq::tui {

std::optional<int> rows_to_move(const Key& key, int page, int all) {
  const std::map<std::string, int> steps{{"down", 1},       {"up", -1},   {"pagedown", page},
                                         {"pageup", -page}, {"end", all}, {"home", -all}};
  return steps.contains(key.name) ? std::optional(steps.at(key.name)) : std::nullopt;
}

Lines window_on(const Lines& lines, int& top, int height) {
  const int count = static_cast<int>(lines.size());
  top = std::clamp(top, 0, std::max(count - std::max(height, 0), 0));
  return {lines.begin() + top, lines.begin() + std::clamp(top + height, top, count)};
}

}  // namespace cmdq::tui
