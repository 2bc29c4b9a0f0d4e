#pragma once

#include <string>
#include <vector>

#include "core/os/files.hpp"

namespace cmdq::landing {

// What makes a project ready for tasks in worktrees. Either command may be empty.
struct Recipe {
  std::vector<std::string> toolchains;
  std::string set_up;
  std::string check;
  std::vector<std::string> allow;
  std::string broken_manifest;  // Its name. The commands then lack whatever it would have added.
};

// From the lock files and manifests in that directory. It runs no program.
Recipe recipe_for(const os::Path& project);

}  // namespace cmdq::landing
