#pragma once

#include "core/os/files.hpp"

// A lifeline is a named pipe that one process holds open for as long as it lives. Any other can
// see whether it is held, sleep until it is let go, and tug it. No process id is involved, so
// none can be mistaken for another after a reboot.
namespace cmdq::os {

// The holder's end, which becomes readable on a tug.
Fd create_lifeline(const Path& path);
// An end that becomes ready when the holder goes. Not open if it has gone already.
Fd attach_to_lifeline(const Path& path);
// The caller must ignore SIGPIPE.
void tug(int attached_end);

}  // namespace cmdq::os
