#include "core/text/recurrence.hpp"

#include <gmock/gmock.h>

#include "core/language/refusal.hpp"
#include "core/text/text.hpp"
#include "core/text/time_patterns.hpp"

namespace cmdq::text {
namespace {

// The next few times after `from`, in central Europe, as UTC.
std::string times_after(const std::string& typed, const std::string& from, int count = 3) {
  ::setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
  ::tzset();
  const Recurrence every(typed);
  Moment at = parse_rfc3339(from + ":00Z").value_or(Moment());
  std::vector<std::string> times;
  while (std::ssize(times) < count) {
    at = every.next_after(at, at);
    times.push_back(rfc3339(at).substr(5, 11));
  }
  return join(times, " ");
}

constexpr const char* a_friday = "2026-12-25T19:00";

TEST(Recurrence, EverySpellingOfOneRhythmMeansTheSame) {
  for (const char* typed :
       {"weekdays 02:00", "Weekdays at 2am\r\n", "every weekday 2:00", "mon-fri 02:00",
        "02:00 mon,tue,wed,thu,fri", "0 2 * * 1-5", " 0  2 * * MON-FRI", "평일 오전 2시"}) {
    EXPECT_EQ(times_after(typed, a_friday), "12-28T01:00 12-29T01:00 12-30T01:00") << typed;
  }
  EXPECT_EQ(times_after("daily", a_friday, 2), "12-25T23:00 12-26T23:00");
  EXPECT_EQ(times_after("Mondays 09:00", a_friday, 2), "12-28T08:00 01-04T08:00");
  EXPECT_EQ(times_after("weekly mon 9:00", a_friday, 2), "12-28T08:00 01-04T08:00");
  EXPECT_EQ(times_after("every 6h", a_friday), "12-26T01:00 12-26T07:00 12-26T13:00");
}

TEST(Recurrence, CronHasStepsAndTakesEitherKindOfDay) {
  EXPECT_EQ(times_after("*/20 20 * * *", a_friday), "12-25T19:20 12-25T19:40 12-26T19:00");
  EXPECT_EQ(times_after("0 1 1 * 7", a_friday), "12-27T00:00 01-01T00:00 01-03T00:00");
  EXPECT_EQ(times_after("0 1 29 feb *", a_friday, 1), "02-29T00:00");
}

TEST(Recurrence, ATimeThatIsSkippedOrRepeatedComesOnce) {
  EXPECT_EQ(times_after("daily 02:30", "2027-03-27T00:00"), "03-27T01:30 03-28T01:30 03-29T00:30");
  EXPECT_EQ(times_after("daily 02:30", "2027-10-30T00:00"), "10-30T00:30 10-31T00:30 11-01T01:30");
  EXPECT_EQ(times_after("hourly", "2027-10-30T23:30"), "10-31T00:00 10-31T01:00 10-31T02:00");
}

TEST(Recurrence, WhatIsUnreadableOrNeverComesIsRefused) {
  const auto code_for = [](const char* typed) -> std::string {
    try {
      times_after(typed, a_friday);
      return "accepted";
    } catch (const BadInput& error) {
      return std::string(error.why().code());
    }
  };
  for (const char* typed : {"", "soon", "daily mon", "mon 25:00", "60 * * * *", "* * * *",
                            "*/0 * * * *", "5-1 * * * *"}) {
    EXPECT_EQ(code_for(typed), "bad_recurrence") << typed;
  }
  EXPECT_EQ(code_for("0 0 30 2 *"), "never_comes");
  EXPECT_EQ(code_for("10s"), "bad_interval");
}

}  // namespace
}  // namespace cmdq::text
