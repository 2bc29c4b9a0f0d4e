#pragma once

#include "core/os/files.hpp"

// A lifeline is a socket that one process listens on for as long as it lives. Any other can see
// whether it is held, sleep until it is let go, and tug it. No process id is involved, so none can
// be mistaken for another after a reboot. A named pipe will not do, since macOS never reports that
// its other end has closed.
namespace cmdq::os {

// In the holder's environment, and so in that of all that it starts. Its value is the lifeline's
// path.
constexpr const char* mark_variable = "CMDQ_RUN_MARK";

// What the holder is to be given.
Fd create_lifeline(const Path& path);
// An end that becomes ready when the holder goes. Not open if it has gone already.
Fd attach_to_lifeline(const Path& path);
// The caller must ignore SIGPIPE.
void tug(int attached_end);
// The living processes, other than this one, that bear the mark of that lifeline.
std::vector<pid_t> processes_marked_with(const Path& lifeline);

// The holder's side. Its watchers take it for gone once this is destroyed.
class HeldLifeline {
 public:
  explicit HeldLifeline(Fd created) : listener_(std::move(created)) {}

  // Call is_tugged() when one of these is ready.
  std::vector<int> fds() const;
  bool is_tugged();

 private:
  Fd listener_;
  std::vector<Fd> watchers_;
  bool is_tugged_ = false;
};

}  // namespace cmdq::os
