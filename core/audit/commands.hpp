#pragma once

#include <set>

#include "core/audit/change.hpp"

// What a check runs, once the scripts and the targets that it names have been looked up.
namespace cmdq::audit {

struct Check {
  std::string command;
  os::Path directory;  // From the project's root; empty for that itself.
};

struct Step {
  std::string file;  // Where it is written. Empty for the check itself.
  std::string command;
};

struct Commands {
  std::vector<Step> steps;      // Only those whose failure fails the check.
  std::set<std::string> files;  // The manifests and the scripts that were followed.
};

Commands commands_of(const Check& check, const ReadFile& read);

}  // namespace cmdq::audit
