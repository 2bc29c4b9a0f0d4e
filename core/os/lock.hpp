#pragma once

#include <sys/types.h>

#include <optional>

#include "core/os/files.hpp"

// Locks last until the descriptor closes or the process dies.
namespace cmdq::os {

// These two keep threads apart as well as processes.
Fd lock_file(const Path& path);
// Holds no descriptor if somebody else has the lock.
Fd try_lock_file(const Path& path);

// These locks belong to the whole process, which lock_holder() can then name. The first holds no
// descriptor if another process has it. Any number may hold the second, which only shows that
// somebody is there.
Fd try_lock_as_process(const Path& path);
Fd share_lock_file(const Path& path);
// Never call this on a lock of your own: closing any descriptor of the file would release it.
std::optional<pid_t> lock_holder(const Path& path);

}  // namespace cmdq::os
