#include "core/os/lifeline.hpp"

#include <fcntl.h>

#include "core/os/platform.hpp"
#include "core/os/socket.hpp"

namespace cmdq::os {

Fd create_lifeline(const Path& path) {
  return listen_on(path);
}

Fd attach_to_lifeline(const Path& path) {
  // A run that began under 0.1.0 goes on through the upgrade, and holds a named pipe.
  if (std::filesystem::is_fifo(path)) {
    Fd end(::open(path.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
    if (!end && errno != ENXIO && errno != ENOENT) {
      fail("open", path);
    }
    return end;
  }
  Fd end = connect_to(path);
  if (end) {
    set_nonblocking(end.get());
  }
  return end;
}

void tug(int attached_end) {
  // A full one has been tugged already, and a broken one has nobody left to tell.
  if (::write(attached_end, "!", 1) < 0 && errno != EAGAIN && errno != EPIPE &&
      errno != ECONNRESET && errno != ENOTCONN) {
    fail("signal", "a run");
  }
}

std::vector<pid_t> processes_marked_with(const Path& lifeline) {
  std::vector<pid_t> marked = processes_started_with(mark_variable + ('=' + lifeline.native()));
  std::erase(marked, ::getpid());
  return marked;
}

std::vector<int> HeldLifeline::fds() const {
  std::vector<int> all{listener_.get()};
  for (const Fd& watcher : watchers_) {
    all.push_back(watcher.get());
  }
  return all;
}

bool HeldLifeline::is_tugged() {
  while (Fd watcher = accept_from(listener_.get())) {
    watchers_.push_back(std::move(watcher));
  }
  std::erase_if(watchers_, [this](const Fd& watcher) {
    const auto sent = receive(watcher.get());
    is_tugged_ = is_tugged_ || (sent && !sent->empty());
    return !sent;
  });
  return is_tugged_;
}

}  // namespace cmdq::os
