#pragma once

#include <sys/types.h>

#include <optional>

#include "core/os/files.hpp"

namespace cmdq::os {

// Locks last until the descriptor closes or the process dies. Children do not inherit them.
Fd lock_file(const Path& path);
// Holds no descriptor if another process has the lock.
Fd try_lock_file(const Path& path);

// Any number of processes may hold this one, which only shows that somebody is there.
Fd share_lock_file(const Path& path);
// Never call this on a lock of your own: closing any descriptor of the file would release it.
std::optional<pid_t> lock_holder(const Path& path);

}  // namespace cmdq::os
