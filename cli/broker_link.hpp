#pragma once

#include <optional>

#include "core/os/paths.hpp"

namespace cmdq::cli {

std::optional<pid_t> broker_pid(const os::Paths& paths);

// A connection to the broker, which is started if there is none. Closing it rings the bell.
os::Fd reach_broker(const os::Paths& paths);

// A connection that becomes readable at each change. It is returned once the broker has acted on
// all that the store held at the call, and is not open if the broker left instead.
os::Fd watch_broker(const os::Paths& paths);

// Ends the broker but not its runs, and waits until it has gone.
void dismiss_broker(const os::Paths& paths);

}  // namespace cmdq::cli
