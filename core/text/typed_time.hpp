#pragma once

#include <string_view>

#include "core/text/times.hpp"

namespace cmdq::text {

// A start time as a person types it: "23:30", "7am", "tomorrow 9:00", "fri 18:00", "+2h", "now",
// ISO 8601 and other usual spellings of a date, in the local zone unless it names an offset. A time
// of day alone means the next one. Throws std::invalid_argument if it is unreadable, could mean two
// things or is past.
Moment parse_start_time(std::string_view typed, Moment now);

}  // namespace cmdq::text
