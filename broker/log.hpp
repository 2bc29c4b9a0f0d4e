#pragma once

#include <string>

#include "core/os/files.hpp"

namespace cmdq::broker {

// One dated line on standard error, which is broker.log unless the broker was started by hand.
void log(const std::string& message);

// For a broker that was started by hand, so that `cmdq logs broker` misses nothing.
void copy_log_to(const os::Path& file);

}  // namespace cmdq::broker
