#include "core/os/variable_list.hpp"

#include <algorithm>

namespace cmdq::os {

std::string to_variable_list(const Environment& environment) {
  std::string bytes;
  for (const auto& [name, value] : environment) {
    bytes.append(name).append("=").append(value).push_back('\0');
  }
  return bytes;
}

Environment from_variable_list(std::string_view bytes) {
  Environment environment;
  while (!bytes.empty()) {
    const std::string_view entry = bytes.substr(0, bytes.find('\0'));
    bytes.remove_prefix(std::min(entry.size() + 1, bytes.size()));
    if (const std::size_t equals = entry.find('='); equals != std::string_view::npos) {
      environment.emplace(entry.substr(0, equals), entry.substr(equals + 1));
    }
  }
  return environment;
}

}  // namespace cmdq::os
