#include "broker/successor.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "broker/log.hpp"
#include "core/os/process.hpp"

namespace cmdq::broker {

ino_t Successor::file_now() const {
  struct stat file{};
  return ::stat(program_.c_str(), &file) == 0 ? file.st_ino : 0;
}

void Successor::take_over_if_installed() const {
  if (file_now() != own_file_ && ::access(program_.c_str(), X_OK) == 0) {
    log("another cmdq has been installed, and its broker takes over");
    os::become(program_, {program_});
  }
}

}  // namespace cmdq::broker
