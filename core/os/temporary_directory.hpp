#pragma once

#include "core/os/files.hpp"

namespace cmdq::os {

// A private directory that is deleted with all that is in it.
class TemporaryDirectory {
 public:
  // Its path is the stem and some random letters.
  explicit TemporaryDirectory(const Path& stem = std::filesystem::temp_directory_path() / "cmdq-");
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

}  // namespace cmdq::os
