#include "core/os/own_program.hpp"

#include <sys/stat.h>
#include <unistd.h>

namespace cmdq::os {

ino_t OwnProgram::inode_now() const {
  struct stat about{};
  return ::stat(file_.c_str(), &about) == 0 ? about.st_ino : 0;
}

bool OwnProgram::is_replaced() const {
  return inode_now() != own_inode_ && ::access(file_.c_str(), X_OK) == 0;
}

}  // namespace cmdq::os
