#include "core/os/temporary_directory.hpp"

#include <unistd.h>

#include <cstdlib>

#include "core/os/paths.hpp"

namespace cmdq::os {

TemporaryDirectory::TemporaryDirectory(const Path& stem) {
  std::string name = stem.string() + "XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) {
    fail("write in", stem.parent_path());
  }
  path_ = one_spelling(name);
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace cmdq::os
