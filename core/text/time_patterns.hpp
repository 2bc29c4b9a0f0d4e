#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "core/text/times.hpp"

// Reads dates and times with the date library, which is the same on every system. strptime() is
// not.
namespace cmdq::text {

// What a pattern has found. A part that it does not name is not ok(), or zero.
struct TimeFields {
  std::chrono::year_month_day date;
  std::chrono::weekday weekday;
  std::chrono::seconds since_midnight{};
  std::string rest;  // The text after it.
};

// Unset unless the text begins as the pattern, such as "%b %d %H:%M", says. Names are English, in
// any letter case.
std::optional<TimeFields> read_time(std::string_view text, const char* pattern);
// The whole text is "Z", "+09", "+0900" or "+09:00".
std::optional<std::chrono::minutes> read_zone_offset(std::string_view text);
// With or without a fraction, and with Z or an offset.
std::optional<Moment> parse_rfc3339(const std::string& text);

}  // namespace cmdq::text
