#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "core/language/message.hpp"

namespace cmdq::text {

using Moment = std::chrono::system_clock::time_point;

// "2026-12-25T19:00:05Z".
std::string rfc3339(Moment moment);
// In the local zone: "19:00:05" on the same day as `now`, otherwise "Dec 29 04:33".
std::string local_time(Moment moment, Moment now);
// The same to the minute.
Message local_minute(Moment moment, Moment now);
// For a document, which is read on another day: "2026-12-29 04:33".
std::string local_date_and_time(Moment moment);
// Of the local zone.
std::chrono::seconds utc_offset(Moment moment);
// The two largest units: "45s", "3m 5s", "2h 10m", "3d 4h".
std::string span(std::chrono::seconds length);
// "19:00:05 (in 2h 10m)" or "16:40:00 (10m ago)".
Message describe_time(Moment moment, Moment now);

}  // namespace cmdq::text
