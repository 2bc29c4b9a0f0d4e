#pragma once

#include <string>
#include <vector>

namespace cmdq::fuzz {

// A parser of cmdq's own. It may refuse its input with std::invalid_argument, and do nothing worse.
struct Target {
  std::string name;
  void (*parse)(const std::string& input);
  std::vector<std::string> seeds;

  // False if it was refused.
  bool accepts(const std::string& input) const;
};

const std::vector<Target>& targets();

}  // namespace cmdq::fuzz
