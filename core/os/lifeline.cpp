#include "core/os/lifeline.hpp"

#include <fcntl.h>
#include <sys/stat.h>

namespace cmdq::os {

Fd create_lifeline(const Path& path) {
  std::filesystem::remove(path);
  if (::mkfifo(path.c_str(), 0600) != 0) {
    fail("create", path);
  }
  // Open for writing too, so that the holder sees no end of file when its watchers leave.
  return open_file(path, O_RDWR);
}

Fd attach_to_lifeline(const Path& path) {
  Fd end(::open(path.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
  if (!end && errno != ENXIO && errno != ENOENT) {
    fail("open", path);
  }
  return end;
}

void tug(int attached_end) {
  // A full pipe has been tugged already, and a broken one has nobody left to tell.
  if (::write(attached_end, "!", 1) < 0 && errno != EAGAIN && errno != EPIPE) {
    fail("signal", "a run");
  }
}

}  // namespace cmdq::os
