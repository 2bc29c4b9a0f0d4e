#pragma once

#include <string>

namespace cmdq::broker {

// One dated line on standard error, which is broker.log unless the broker was started by hand.
void log(const std::string& message);

}  // namespace cmdq::broker
