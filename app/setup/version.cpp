#include "app/setup/version.hpp"

#include "core/text/text.hpp"

namespace cmdq::app {

std::string_view own_version() {
  return CMDQ_VERSION;
}

std::vector<int> version_numbers(std::string_view version) {
  std::vector<int> numbers;
  for (const std::string& part : text::split(version, '.')) {
    numbers.push_back(text::parse_number<int>(part).value_or(0));
  }
  return numbers;
}

}  // namespace cmdq::app
