#include "core/os/lock.hpp"

#include <fcntl.h>
#include <sys/file.h>

namespace cmdq::os {
namespace {

struct flock whole_file() {
  struct flock range{};
  range.l_type = F_WRLCK;
  range.l_whence = SEEK_SET;
  return range;
}

}  // namespace

Fd lock_file(const Path& path) {
  Fd file = open_file(path, O_RDWR | O_CREAT);
  while (::flock(file.get(), LOCK_EX) != 0) {
    if (errno != EINTR) {
      fail("lock", path);
    }
  }
  return file;
}

Fd try_lock_file(const Path& path) {
  Fd file = open_file(path, O_RDWR | O_CREAT);
  if (::flock(file.get(), LOCK_EX | LOCK_NB) == 0) {
    return file;
  }
  if (errno != EWOULDBLOCK) {
    fail("lock", path);
  }
  return {};
}

Fd try_lock_as_process(const Path& path) {
  Fd file = open_file(path, O_RDWR | O_CREAT);
  auto range = whole_file();
  if (::fcntl(file.get(), F_SETLK, &range) == 0) {
    return file;
  }
  if (errno != EAGAIN && errno != EACCES) {
    fail("lock", path);
  }
  return {};
}

Fd share_lock_file(const Path& path) {
  Fd file = open_file(path, O_RDWR | O_CREAT);
  auto range = whole_file();
  range.l_type = F_RDLCK;
  if (::fcntl(file.get(), F_SETLK, &range) != 0) {
    fail("lock", path);
  }
  return file;
}

std::optional<pid_t> lock_holder(const Path& path) {
  const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  auto range = whole_file();
  if (!file || ::fcntl(file.get(), F_GETLK, &range) != 0 || range.l_type == F_UNLCK) {
    return std::nullopt;
  }
  return range.l_pid;
}

}  // namespace cmdq::os
