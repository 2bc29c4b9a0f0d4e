#include "core/text/times.hpp"

#include <array>
#include <ctime>

namespace cmdq::text {
namespace {

std::string format(const std::tm& fields, const char* pattern) {
  std::array<char, 64> buffer{};
  return {buffer.data(), std::strftime(buffer.data(), buffer.size(), pattern, &fields)};
}

std::tm local_fields(Moment moment) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(moment);
  std::tm fields{};
  localtime_r(&seconds, &fields);
  return fields;
}

std::string two_units(long long large, char large_unit, long long small, char small_unit) {
  const std::string first = std::to_string(large) + large_unit;
  return small == 0 ? first : first + ' ' + std::to_string(small) + small_unit;
}

// On another day it has the date, and no seconds.
Message in_words(Moment moment, Moment now, const char* form_for_today) {
  const std::tm fields = local_fields(moment);
  const std::tm today = local_fields(now);
  return fields.tm_year == today.tm_year && fields.tm_yday == today.tm_yday
             ? verbatim(format(fields, form_for_today))
             : message("day_and_time", "{} {} {}", phrase(format(fields, "%b")),
                       format(fields, "%d"), format(fields, "%H:%M"));
}

}  // namespace

std::string rfc3339(Moment moment) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(moment);
  std::tm fields{};
  gmtime_r(&seconds, &fields);
  return format(fields, "%Y-%m-%dT%H:%M:%SZ");
}

std::string local_time(Moment moment, Moment now) {
  return in_words(moment, now, "%H:%M:%S").english();
}

Message local_minute(Moment moment, Moment now) {
  return in_words(moment, now, "%H:%M");
}

std::string local_date_and_time(Moment moment) {
  return format(local_fields(moment), "%Y-%m-%d %H:%M");
}

std::chrono::seconds utc_offset(Moment moment) {
  return std::chrono::seconds(local_fields(moment).tm_gmtoff);
}

std::string span(std::chrono::seconds length) {
  const auto seconds = length.count();
  if (seconds >= 86400) {
    return two_units(seconds / 86400, 'd', seconds % 86400 / 3600, 'h');
  }
  if (seconds >= 3600) {
    return two_units(seconds / 3600, 'h', seconds % 3600 / 60, 'm');
  }
  if (seconds >= 60) {
    return two_units(seconds / 60, 'm', seconds % 60, 's');
  }
  return std::to_string(seconds) + 's';
}

Message describe_time(Moment moment, Moment now) {
  const auto ahead = std::chrono::round<std::chrono::seconds>(moment - now);
  return ahead.count() > 0
             ? message("time_ahead", "{} (in {})", in_words(moment, now, "%H:%M:%S"), span(ahead))
             : message("time_past", "{} ({} ago)", in_words(moment, now, "%H:%M:%S"), span(-ahead));
}

}  // namespace cmdq::text
