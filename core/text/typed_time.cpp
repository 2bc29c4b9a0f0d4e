#include "core/text/typed_time.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <ctime>
#include <map>
#include <set>
#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/text/text.hpp"
#include "core/text/time_patterns.hpp"

namespace cmdq::text {
namespace {

namespace chrono = std::chrono;
using Day = chrono::local_days;

constexpr chrono::years horizon{10};
// A Moment counts nanoseconds, so it holds little more than these.
constexpr chrono::year first_year{1971};
constexpr chrono::year last_year{2200};

// What is wrong with the time, as the end of a sentence about it.
struct Unreadable : BadInput {
  using BadInput::BadInput;
};

constexpr std::string_view decimal_digits = "0123456789";

bool is_digit(char c) {
  return decimal_digits.find(c) != std::string_view::npos;
}

// In lower case and English, with single spaces and no filler.
std::string normalized(std::string_view typed) {
  std::string words = ' ' + lower(one_line(typed)) + ' ';
  constexpr std::array<std::pair<const char*, const char*>, 14> respellings{
      {{",", " "},
       {"a.m.", "am"},
       {"p.m.", "pm"},
       {" at ", " "},
       {" noon ", " 12:00 "},
       {" midnight ", " 0:00 "},
       {" utc ", "z "},
       {"어제", "yesterday "},
       {"오늘", "today "},
       {"내일", "tomorrow "},
       {"오전", "am "},
       {"오후", "pm "},
       {" sept ", " sep "},
       {". ", "."}}};
  for (const auto& [from, to] : respellings) {
    words = replace_all(words, from, to);
  }
  for (const char digit : decimal_digits) {
    for (const char* ordinal : {"st ", "nd ", "rd ", "th "}) {
      words = replace_all(words, digit + std::string(ordinal), std::string{digit, ' '});
    }
  }
  return std::string(trim(one_line(words)));
}

// Removes and returns the start of `text`, up to the first character that `belongs` rejects.
template <class Predicate>
std::string_view take_while(std::string_view& text, const Predicate& belongs) {
  const auto length =
      static_cast<std::size_t>(std::ranges::find_if_not(text, belongs) - text.begin());
  const std::string_view taken = text.substr(0, length);
  text.remove_prefix(length);
  return taken;
}

// "1.5", or "1,5" as most of Europe writes it.
std::optional<double> parse_amount(std::string_view number) {
  const auto amount = parse_decimal(replace_all(number, ",", "."));
  const std::size_t comma = number.find(',');
  if (amount && comma != std::string_view::npos && number.size() - comma == 4 &&
      !number.starts_with('0')) {
    throw Unreadable(
        message("comma_in_time",
                "is ambiguous: its comma could mark decimals or thousands. Write {} or {}.",
                replace_all(number, ",", "."), replace_all(number, ",", "")));
  }
  return amount;
}

// "2h", "1h 30m", "1,5 hours" or "1 hr. and 30 min.". Each number needs a unit of its own.
std::optional<chrono::seconds> parse_length(std::string_view words) {
  const std::map<std::string_view, double> units{
      {"s", 1},         {"sec", 1},   {"second", 1},  {"m", 60},     {"min", 60},    {"minute", 60},
      {"h", 3600},      {"hr", 3600}, {"hour", 3600}, {"d", 86400},  {"day", 86400}, {"w", 604800},
      {"week", 604800}, {"초", 1},    {"분", 60},     {"시간", 3600}};
  const auto is_in_number = [](char c) { return is_digit(c) || c == '.' || c == ','; };
  double total = 0;
  do {
    words = trim(words);
    const std::string_view number = take_while(words, is_in_number);
    words = trim(words);
    std::string_view unit = take_while(words, [&](char c) { return c != ' ' && !is_in_number(c); });
    unit.remove_suffix(unit.size() > 2 && unit.ends_with('s') ? 1 : 0);
    const auto amount = units.contains(unit) ? parse_amount(number) : std::nullopt;
    if (!amount) {
      return std::nullopt;
    }
    total += *amount * units.at(unit);
    // Punctuation that touches a unit belongs to it, and not to the next number.
    take_while(words, [](char c) { return c == '.' || c == ','; });
    words.remove_prefix(words.starts_with(" and ") ? 4 : 0);
  } while (!words.empty());
  // Capped well past the horizon, so that it cannot overflow the clock.
  return chrono::seconds(std::lround(std::min(total, 1e9)));
}

std::tm local_fields(std::time_t seconds) {
  std::tm fields{};
  ::localtime_r(&seconds, &fields);
  return fields;
}

chrono::year_month_day date_in(const std::tm& fields) {
  return {chrono::year(fields.tm_year + 1900),
          chrono::month(static_cast<unsigned>(fields.tm_mon + 1)),
          chrono::day(static_cast<unsigned>(fields.tm_mday))};
}

struct TimeOfDay {
  chrono::seconds since_midnight{};
  std::optional<chrono::seconds> zone_offset;
};

std::optional<TimeOfDay> parse_time_of_day(std::string_view words) {
  for (const char* format : {"%I:%M:%S %p", "%I:%M %p", "%I %p", "%H:%M:%S", "%H:%M", "%p %I:%M",
                             "%p %I시 %M분", "%p %I시", "%H시 %M분", "%H시"}) {
    const auto found = read_time(trim(words), format);
    if (!found) {
      continue;
    }
    std::string zone = found->rest;
    if (zone.starts_with('.') && contains(format, "%S")) {
      zone.erase(0, zone.find_first_not_of(".0123456789"));
    }
    if (const auto offset = read_zone_offset(zone); offset || zone.empty()) {
      return TimeOfDay{found->since_midnight, offset};
    }
  }
  return std::nullopt;
}

// None or two if the clocks change then. The offsets of the days before and after both need a try.
std::set<std::time_t> moments_showing(chrono::seconds on_the_wall) {
  std::set<std::time_t> readings;
  for (const std::time_t nearby : {on_the_wall.count() - 86400, on_the_wall.count() + 86400}) {
    const long offset = local_fields(nearby).tm_gmtoff;
    if (local_fields(on_the_wall.count() - offset).tm_gmtoff == offset) {
      readings.insert(on_the_wall.count() - offset);
    }
  }
  return readings;
}

Moment moment_of(Day day, const TimeOfDay& time) {
  const chrono::seconds on_the_wall = day.time_since_epoch() + time.since_midnight;
  if (time.zone_offset) {
    return Moment(on_the_wall - *time.zone_offset);
  }
  const std::set<std::time_t> readings = moments_showing(on_the_wall);
  if (readings.size() != 1) {
    throw Unreadable(
        message("clocks_change",
                "{}, since the clocks change then. Give another time, or an offset such as +01:00.",
                readings.empty() ? message("time_does_not_exist", "does not exist")
                                 : message("time_is_ambiguous", "is ambiguous")));
  }
  return chrono::system_clock::from_time_t(*readings.begin());
}

enum class Direction : std::int8_t { back = -1, ahead = 1 };

class Parser {
 public:
  Parser(Moment now, Direction direction)
      : now_(now),
        sign_(static_cast<int>(direction)),
        today_(date_in(local_fields(chrono::system_clock::to_time_t(now)))) {}

  // Every moment that the words could mean.
  std::set<Moment> readings_of(std::string_view typed) {
    const std::string plain = lower(trim(one_line(typed)));
    if (const auto length = parse_length(without_direction(plain))) {
      return {now_ + (sign_ * *length)};
    }
    const std::string words = normalized(plain);
    if (words == "now") {
      return {now_};
    }
    if (const auto time = parse_time_of_day(words)) {
      add_next(today_ - chrono::days(time->zone_offset ? sign_ : 0), chrono::days(1), *time);
    }
    read_with_day_first(words);
    // As in "9am tomorrow".
    if (const auto space = words.rfind(' '); readings_.empty() && space != std::string::npos) {
      read_with_day_first(words.substr(space + 1) + ' ' + words.substr(0, space));
    }
    if (!readings_.empty() && contains(plain, "midnight") && !parse_time_of_day(words)) {
      throw Unreadable(message("ambiguous_midnight",
                               "is ambiguous: midnight could be the start or the end of that day. "
                               "Write 0:00 or 23:59."));
    }
    return readings_;
  }

 private:
  // Without the "+" or "in" of a length ahead, or the "-" of one back.
  std::string_view without_direction(std::string_view words) const {
    if (sign_ > 0 && words.starts_with("in ")) {
      return words.substr(3);
    }
    return words.substr(words.starts_with(sign_ > 0 ? '+' : '-') ? 1 : 0);
  }

  // The rest of the words after a day: nothing for its start, or else a time of day.
  static std::optional<TimeOfDay> time_after(std::string_view rest) {
    if (rest.empty() || rest == ".") {
      return TimeOfDay();
    }
    const bool is_separated = rest.find_first_of(" t._") == 0;
    return is_separated ? parse_time_of_day(rest.substr(1)) : std::nullopt;
  }

  void read_with_day_first(const std::string& words) {
    for (const auto& [word, ahead] :
         {std::pair("yesterday", -1), std::pair("today", 0), std::pair("tomorrow", 1)}) {
      const std::string_view name = word;
      if (const auto time =
              words.starts_with(name) ? time_after(words.substr(name.size())) : std::nullopt) {
        readings_.insert(moment_of(today_ + chrono::days(ahead), *time));
      }
    }
    for (const char* format :
         {"%a", "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y년 %m월 %d일", "%m월 %d일", "%b %d %Y",
          "%d %b %Y", "%b %d", "%d %b", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m.%d.%Y", "%d-%m-%Y",
          "%m-%d-%Y", "%d/%m", "%m/%d"}) {
      const auto found = read_time(words, format);
      if (const auto time = found ? time_after(found->rest) : std::nullopt; found && time) {
        add_date(format, *found, *time);
      }
    }
  }

  void add_date(std::string_view format, const TimeFields& found, const TimeOfDay& time) {
    if (format == "%a") {
      add_next(today_ + (found.weekday - chrono::weekday(today_)), chrono::weeks(1), time);
      return;
    }
    chrono::year_month_day date = found.date;
    if (!contains(format, "%Y")) {
      // Whichever is nearer: in December "Jan 2" is next year's, and "Dec 1" a mistake.
      date = chrono::year_month_day(today_).year() / date.month() / date.day();
      date += chrono::years(sign_ * (today_ - Day(date)) > chrono::days(183) ? sign_ : 0);
    }
    if (date.ok() && date.year() >= first_year && date.year() <= last_year) {
      readings_.insert(moment_of(Day(date), time));
    }
  }

  // Whether that time lies on the side of now that is not wanted. One that the clocks skip or
  // repeat can do so too, and must then not be refused.
  bool is_behind(Day day, const TimeOfDay& time) const {
    const auto is_on_that_side = [&](std::time_t moment) {
      return sign_ * (chrono::system_clock::from_time_t(moment) - now_) <= Moment::duration::zero();
    };
    const chrono::seconds on_the_wall = day.time_since_epoch() + time.since_midnight;
    if (time.zone_offset) {
      return is_on_that_side((on_the_wall - *time.zone_offset).count());
    }
    const std::set<std::time_t> readings = moments_showing(on_the_wall);
    const long offset_now = local_fields(chrono::system_clock::to_time_t(now_)).tm_gmtoff;
    return readings.empty() ? is_on_that_side(on_the_wall.count() - offset_now)
                            : std::ranges::all_of(readings, is_on_that_side);
  }

  void add_next(Day day, chrono::days step, const TimeOfDay& time) {
    while (is_behind(day, time)) {
      day += sign_ * step;
    }
    readings_.insert(moment_of(day, time));
  }

  Moment now_;
  int sign_;
  Day today_;
  std::set<Moment> readings_;
};

Moment only_reading(const std::set<Moment>& readings, const std::string& examples) {
  if (readings.empty()) {
    throw Unreadable(message("unreadable_time",
                             "is not a time that cmdq can read. Write {} or '2027-01-31 09:00'.",
                             examples));
  }
  const Moment first = *readings.begin();
  if (readings.size() > 1) {
    throw Unreadable(message("ambiguous_date",
                             "is ambiguous: it could be {} or {}. Write the date as YYYY-MM-DD.",
                             local_time(first, {}), local_time(*readings.rbegin(), {})));
  }
  return first;
}

Moment start_time_in(const std::string& words, Moment now) {
  const Moment first = only_reading(Parser(now, Direction::ahead).readings_of(words),
                                    "23:30, 7am, 'tomorrow 9:00', +2h");
  if (first < chrono::floor<chrono::seconds>(now)) {
    throw Unreadable(message("time_is_past", "is past, by {}. A start time must lie ahead.",
                             span(chrono::ceil<chrono::seconds>(now - first))));
  }
  if (first > now + horizon) {
    throw Unreadable(message("time_too_far", "is more than ten years ahead."));
  }
  return first;
}

Moment past_time_in(const std::string& words, Moment now) {
  const Moment first =
      only_reading(Parser(now, Direction::back)
                       .readings_of(replace_all(lower(one_line(words)) + ' ', " ago ", " ")),
                   "22:00, 'yesterday 18:00', 12h");
  if (first > now) {
    throw Unreadable(message("time_is_ahead", "lies ahead. Give a time that is past."));
  }
  return first;
}

Moment parse_with(Moment (*read)(const std::string&, Moment), std::string_view typed, Moment now) {
  try {
    return read(std::string(typed), now);
  } catch (const Unreadable& unreadable) {
    throw BadInput(message("bad_time", "\"{}\" {}", fit(one_line(typed), 60), unreadable.why()));
  }
}

chrono::minutes daily_time_in(std::string_view typed) {
  const auto time = parse_time_of_day(normalized(typed));
  if (!time || time->zone_offset) {
    throw BadInput(message("bad_time_of_day", "\"{}\" is not a time of day, such as 09:00 or 9am",
                           fit(one_line(typed), 60)));
  }
  return chrono::floor<chrono::minutes>(time->since_midnight);
}

}  // namespace

Moment parse_start_time(std::string_view typed, Moment now) {
  return parse_with(start_time_in, typed, now);
}

Moment parse_past_time(std::string_view typed, Moment now) {
  return parse_with(past_time_in, typed, now);
}

std::string parse_daily_time(std::string_view typed) {
  const auto minutes = daily_time_in(typed).count();
  return std::to_string(100 + (minutes / 60)).substr(1) + ':' +
         std::to_string(100 + (minutes % 60)).substr(1);
}

std::pair<Moment, Moment> occurrences_around(std::string_view daily_time, Moment now) {
  const chrono::minutes time = daily_time_in(daily_time);
  Moment last;
  for (Day day = local_day(now) - chrono::days(2);; day += chrono::days(1)) {
    const Moment next = moments_of(day + time).front();
    if (next > now) {
      return {last, next};
    }
    last = next;
  }
}

std::optional<chrono::seconds> parse_span(std::string_view typed) {
  try {
    return parse_length(normalized(typed));
  } catch (const Unreadable&) {
    return std::nullopt;
  }
}

chrono::local_days local_day(Moment moment) {
  return Day(date_in(local_fields(chrono::system_clock::to_time_t(moment))));
}

std::vector<Moment> moments_of(chrono::local_seconds on_the_wall) {
  on_the_wall = std::clamp<chrono::local_seconds>(
      on_the_wall, chrono::local_days(first_year / 1 / 1), chrono::local_days(last_year / 12 / 31));
  const std::time_t seconds = on_the_wall.time_since_epoch().count();
  std::set<std::time_t> readings = moments_showing(on_the_wall.time_since_epoch());
  if (readings.empty()) {
    readings.insert(seconds - local_fields(seconds - 86400).tm_gmtoff);
  }
  std::vector<Moment> moments;
  std::ranges::transform(readings, std::back_inserter(moments), chrono::system_clock::from_time_t);
  return moments;
}

}  // namespace cmdq::text
