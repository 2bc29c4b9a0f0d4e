#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/text/times.hpp"

namespace cmdq::text {

// A start time as a person types it: "23:30", "7am", "tomorrow 9:00", "fri 18:00", "+2h", "now",
// ISO 8601 and other usual spellings of a date, in the local zone unless it names an offset. A time
// of day alone means the next one. Throws std::invalid_argument if it is unreadable, could mean two
// things or is past.
Moment parse_start_time(std::string_view typed, Moment now);

// The same backwards: "22:00" is the last one, and "yesterday 18:00", "12h" and "2d ago" work too.
Moment parse_past_time(std::string_view typed, Moment now);

// "30m", "1h 30m" or "2 days". Unset if it is no such thing.
std::optional<std::chrono::seconds> parse_span(std::string_view typed);

// "9am" as "09:00". Throws std::invalid_argument.
std::string parse_daily_time(std::string_view typed);

// When the local clock last showed that time, and when it next will. On a day when the clocks
// change it is the first of two such moments or, if it is skipped, as much later as they were put
// forward.
std::pair<Moment, Moment> occurrences_around(std::string_view daily_time, Moment now);

std::chrono::local_days local_day(Moment moment);
// When the local clock shows that: twice if it is put back over it. If it skips it, once, as much
// later.
std::vector<Moment> moments_of(std::chrono::local_seconds on_the_wall);

}  // namespace cmdq::text
