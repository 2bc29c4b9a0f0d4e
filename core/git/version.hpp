#pragma once

#include <string>

namespace cmdq::git {

// Of the git on the PATH, such as "2.39.5".
std::string version();
// Merging with no checkout came in git 2.38.
bool has_merge_tree(const std::string& version);

}  // namespace cmdq::git
