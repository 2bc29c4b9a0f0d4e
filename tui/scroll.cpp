#include "tui/scroll.hpp"

#include <map>

namespace cmdq::tui {

std::optional<int> rows_to_move(const Key& key, int page, int all) {
  const std::map<std::string, int> steps{{"down", 1},       {"up", -1},   {"pagedown", page},
                                         {"pageup", -page}, {"end", all}, {"home", -all}};
  return steps.contains(key.name) ? std::optional(steps.at(key.name)) : std::nullopt;
}

}  // namespace cmdq::tui
