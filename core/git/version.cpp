#include "core/git/version.hpp"

#include "core/git/git.hpp"
#include "core/text/text.hpp"

namespace cmdq::git {

std::string version() {
  // "git version 2.39.5 (Apple Git-154)"
  return std::string(text::trim(text::split(Git("/").run({"version"}), ' ').at(2)));
}

bool has_merge_tree(const std::string& version) {
  const Words parts = text::split(version + ".0", '.');
  return std::pair(text::parse_number<int>(parts.at(0)), text::parse_number<int>(parts.at(1))) >=
         std::pair(std::optional(2), std::optional(38));
}

}  // namespace cmdq::git
