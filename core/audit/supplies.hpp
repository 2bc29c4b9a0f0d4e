#pragma once

#include "core/audit/conventions.hpp"
#include "core/git/git.hpp"

// What a check needs of a working tree that git does not keep. Names are from the root, and a
// folder's ends in a slash.
namespace cmdq::audit {

// Ignored folders of dependencies, and small ignored texts such as .env. Build output is left out,
// since it was made from other code.
git::Words ignored_supplies(const git::Git& source, const Conventions& conventions);

git::Words submodules_in(const git::Git& git, const git::Tree& tree);

// With their dates, without any .git, and redirected(). Throws std::runtime_error if they are too
// large.
void copy_supplies(const git::Words& names, const os::Path& from, const os::Path& to);

// The text with each mention of one of those folders, however it is spelled, pointed at `copy`.
// Throws std::runtime_error if a shell could misread that.
std::string redirected(const std::string& words, const std::vector<os::Path>& folders,
                       const os::Path& copy);

}  // namespace cmdq::audit
