#include "core/text/time_patterns.hpp"

#include <date/date.h>

#include <sstream>

#include "core/text/text.hpp"

namespace cmdq::text {

std::optional<TimeFields> read_time(std::string_view text, const char* pattern) {
  // Where it finds no seconds, the library computes with an unset variable before it fails.
  const std::size_t second_colon = text.find(':', text.find(':') + 1);
  if (contains(pattern, "%S") && second_colon != std::string_view::npos &&
      text.find_first_of("0123456789", second_colon) != second_colon + 1) {
    return std::nullopt;
  }
  std::istringstream stream{std::string(text) + '\n'};  // The library stumbles at the very end.
  date::fields<std::chrono::seconds> found;
  if (!date::from_stream(stream, pattern, found) || !found.tod.in_conventional_range()) {
    return std::nullopt;
  }
  std::string rest(std::istreambuf_iterator<char>(stream), {});
  rest.resize(std::max<std::size_t>(rest.size(), 1) - 1);
  return TimeFields{.date = {std::chrono::year(static_cast<int>(found.ymd.year())),
                             std::chrono::month(static_cast<unsigned>(found.ymd.month())),
                             std::chrono::day(static_cast<unsigned>(found.ymd.day()))},
                    .weekday = std::chrono::weekday(found.wd.c_encoding()),
                    .since_midnight = found.tod.to_duration(),
                    .rest = std::move(rest)};
}

std::optional<std::chrono::minutes> read_zone_offset(std::string_view text) {
  text = trim(text);
  if (text == "Z" || text == "z") {
    return std::chrono::minutes(0);
  }
  if (text.size() < 3 || (text.front() != '+' && text.front() != '-')) {
    return std::nullopt;
  }
  for (const char* pattern : {"%H:%M", "%H%M", "%H"}) {
    if (const auto found = read_time(text.substr(1), pattern); found && found->rest.empty()) {
      const auto size = std::chrono::floor<std::chrono::minutes>(found->since_midnight);
      return text.front() == '-' ? -size : size;
    }
  }
  return std::nullopt;
}

std::optional<Moment> parse_rfc3339(const std::string& text) {
  namespace chrono = std::chrono;
  const auto found = read_time(text, "%Y-%m-%dT%H:%M:%S");
  if (!found || !found->date.ok() || found->date.year() < chrono::year(1970) ||
      found->date.year() > chrono::year(2100)) {
    return std::nullopt;
  }
  const std::string_view rest = found->rest;
  const std::size_t zone = std::min(rest.find_first_not_of(".0123456789"), rest.size());
  const auto offset = read_zone_offset(rest.substr(zone));
  if (!offset) {
    return std::nullopt;
  }
  const chrono::duration<double> fraction(
      rest.starts_with('.') ? parse_decimal(rest.substr(0, zone)).value_or(0) : 0);
  return chrono::sys_days(found->date) + found->since_midnight - *offset +
         chrono::round<chrono::milliseconds>(fraction);
}

}  // namespace cmdq::text
