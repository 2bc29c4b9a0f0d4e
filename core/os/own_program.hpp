#pragma once

#include <sys/types.h>

#include "core/os/paths.hpp"

namespace cmdq::os {

// The file of a long-lived process, which an upgrade may replace under it. The new program can then
// take over this very process, and so keep its environment, which may hold the only copy of a
// login.
class OwnProgram {
 public:
  explicit OwnProgram(const char* name) : file_(sibling_program(name)) {}

  const Path& file() const { return file_; }
  // False while the new one cannot be run yet.
  bool is_replaced() const;

 private:
  ino_t inode_now() const;

  Path file_;
  ino_t own_inode_ = inode_now();
};

}  // namespace cmdq::os
