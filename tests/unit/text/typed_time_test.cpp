#include "core/text/typed_time.hpp"

#include <gmock/gmock.h>

#include <map>

#include "core/text/time_patterns.hpp"

namespace cmdq::text {
namespace {

// On Friday 2026-12-25 at 20:00 in central Europe, which is 19:00 in UTC.
std::string meaning_of(const std::string& typed) {
  ::setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
  ::tzset();
  try {
    return rfc3339(
        parse_start_time(typed, parse_rfc3339("2026-12-25T19:00:00Z").value_or(Moment())));
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
}

TEST(TypedTime, EverySpellingOfOneMomentMeansTheSame) {
  for (const char* typed : {"9:00",
                            "09:00:00",
                            "9am",
                            " 9 AM\r\n",
                            "9:00 a.m.",
                            "tomorrow 9:00",
                            "Tomorrow at 9am",
                            "9am tomorrow",
                            "sat 9:00",
                            "Saturday 9am",
                            "+13h",
                            "+12h 60m",
                            "in 13 hours",
                            "+780 minutes",
                            "2026-12-26T09:00",
                            "2026-12-26 09:00:00",
                            "2026-12-26T08:00:00Z",
                            "2026-12-26T08:00:00.000Z",
                            "2026-12-26T17:00+09:00",
                            "2026-12-26 08:00 UTC",
                            "2026/12/26 9:00",
                            "2026. 12. 26. 9:00",
                            "26.12.2026 9:00",
                            "12/26/2026 9am",
                            "26/12 9:00",
                            "Dec 26 9:00",
                            "December 26th, 2026 9:00 AM",
                            "26 Dec 2026 09:00",
                            "내일 오전 9시",
                            "2026년 12월 26일 9시",
                            "12월 26일 9:00",
                            "+13시간"}) {
    EXPECT_EQ(meaning_of(typed), "2026-12-26T08:00:00Z") << typed;
  }
}

TEST(TypedTime, WhatIsLeftOutIsTheNextThatFits) {
  const std::map<std::string, std::string> meanings{
      {"now", "2026-12-25T19:00:00Z"},      {"23:30", "2026-12-25T22:30:00Z"},
      {"12am", "2026-12-25T23:00:00Z"},     {"noon", "2026-12-26T11:00:00Z"},
      {"tomorrow", "2026-12-25T23:00:00Z"}, {"fri 19:00", "2027-01-01T18:00:00Z"},
      {"Jan 2", "2027-01-01T23:00:00Z"},    {"2027-07-01 12:00", "2027-07-01T10:00:00Z"}};
  for (const auto& [typed, meaning] : meanings) {
    EXPECT_EQ(meaning_of(typed), meaning) << typed;
  }
}

TEST(TypedTime, NothingIsGuessed) {
  const std::map<std::string, std::string> causes{{"01/02/2027", "ambiguous"},
                                                  {"3/4 9:00", "ambiguous"},
                                                  {"2027-10-31 02:30", "ambiguous"},
                                                  {"2027-03-28 02:30", "does not exist"},
                                                  {"today 7am", "is past"},
                                                  {"2026-12-24", "is past"},
                                                  {"Dec 1", "is past"},
                                                  {"+99999999999d", "ten years"},
                                                  {"2027-02-30", "is not a time"},
                                                  {"9", "is not a time"},
                                                  {"25:00", "is not a time"},
                                                  {"13pm", "is not a time"},
                                                  {"+2", "is not a time"},
                                                  {"-2h", "is not a time"},
                                                  {"1/2/27", "is not a time"},
                                                  {"", "is not a time"},
                                                  {"tomorrow 9", "is not a time"},
                                                  {"soon", "is not a time"}};
  for (const auto& [typed, cause] : causes) {
    EXPECT_THAT(meaning_of(typed), ::testing::HasSubstr(cause)) << typed;
  }
}

Moment in_central_europe(const char* rfc3339) {
  ::setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
  ::tzset();
  return parse_rfc3339(rfc3339).value_or(Moment());
}

TEST(TimeStamps, EachFormThatAClientWritesIsRead) {
  const Moment noon =
      std::chrono::sys_days(std::chrono::year(2026) / 12 / 25) + std::chrono::hours(12);
  for (const char* stamp :
       {"2026-12-25T12:00:00Z", "2026-12-25T12:00:00+00:00", "2026-12-25T21:00:00+0900",
        "2026-12-25T08:30:00-03:30", "2026-12-25T12:00:00.000123+00:00"}) {
    EXPECT_EQ(parse_rfc3339(stamp), noon) << stamp;
  }
  EXPECT_EQ(parse_rfc3339("2026-12-25T12:00:00.250Z"), noon + std::chrono::milliseconds(250));
  for (const char* stamp : {"", "2026-12-25T12:00:00", "2026-02-30T12:00:00Z",
                            "2026-12-25T24:00:00Z", "2026-12-25T12:00:00+9x"}) {
    EXPECT_EQ(parse_rfc3339(stamp), std::nullopt) << stamp;
  }
}

TEST(TypedTime, ADailyTimeIsRightAcrossMidnightAndChangesOfTheClocks) {
  const auto around = [](const char* time, const char* now) {
    const auto [last, next] = occurrences_around(time, in_central_europe(now));
    return rfc3339(last) + ' ' + rfc3339(next);
  };
  EXPECT_EQ(around("00:30", "2026-12-25T23:10:00Z"), "2026-12-24T23:30:00Z 2026-12-25T23:30:00Z");
  EXPECT_EQ(around("09:00", "2026-12-25T08:00:00Z"), "2026-12-25T08:00:00Z 2026-12-26T08:00:00Z");
  EXPECT_EQ(around("09:00", "2027-03-27T22:00:00Z"), "2027-03-27T08:00:00Z 2027-03-28T07:00:00Z");
  EXPECT_EQ(around("09:00", "2026-10-24T22:00:00Z"), "2026-10-24T07:00:00Z 2026-10-25T08:00:00Z");
  // Skipped, and shown twice.
  EXPECT_EQ(around("02:30", "2027-03-27T22:00:00Z"), "2027-03-27T01:30:00Z 2027-03-28T01:30:00Z");
  EXPECT_EQ(around("02:30", "2026-10-25T01:00:00Z"), "2026-10-25T00:30:00Z 2026-10-26T01:30:00Z");
  for (const char* typed : {"9:00", " 9 AM\r\n", "오전 9시"}) {
    EXPECT_EQ(parse_daily_time(typed), "09:00") << typed;
  }
  EXPECT_THROW(parse_daily_time("25:00"), std::invalid_argument);
}

TEST(TypedTime, APastTimeIsTheLastSuch) {
  const Moment now = in_central_europe("2026-12-25T19:00:00Z");
  for (const char* typed : {"22:00", "Yesterday 10pm", "22h", "22 hours ago", "thu 22:00",
                            "어제 22:00", "2026/12/24 22:00"}) {
    EXPECT_EQ(rfc3339(parse_past_time(typed, now)), "2026-12-24T21:00:00Z") << typed;
  }
  EXPECT_THROW(parse_past_time("tomorrow 9:00", now), std::invalid_argument);
}

TEST(TypedTime, ALengthIsReadAsItIsWritten) {
  for (const char* typed : {"+1,5h", "+1.5h", "in 1,50 hours", "+1h30m", "+1 h 30 m", "+1h,30m",
                            "1 hour, 30 minutes", "In 1 hr. 30 min.", "+1h.30m",
                            "in 1 hour and 30 minutes", "+ 90 mins", "1시간 30분", "+0,0625d"}) {
    EXPECT_EQ(meaning_of(typed), "2026-12-25T20:30:00Z") << typed;
  }
  EXPECT_EQ(meaning_of("in 0,5 hours"), "2026-12-25T19:30:00Z");
  EXPECT_EQ(meaning_of("+0,250h"), "2026-12-25T19:15:00Z");
  EXPECT_EQ(rfc3339(parse_past_time("1,5 hours ago", in_central_europe("2026-12-25T19:00:00Z"))),
            "2026-12-25T17:30:00Z");
}

TEST(TypedTime, PartsAreNeverJoinedIntoSomethingElse) {
  for (const char* typed : {"+1 30m", "+1 000s", "+1, 5h", "+1. 5h", "+1,5,0h", "+1h30", "+1 m in",
                            "+h", "+", "in", "+1h and", "month 9:00"}) {
    EXPECT_THAT(meaning_of(typed), ::testing::HasSubstr("is not a time")) << typed;
  }
  EXPECT_THAT(meaning_of("+1,500 minutes"), ::testing::HasSubstr("Write 1.500 or 1500"));
  EXPECT_THAT(meaning_of("sat midnight"), ::testing::HasSubstr("the start or the end of that day"));
  EXPECT_EQ(meaning_of("at midnight"), "2026-12-25T23:00:00Z");
  EXPECT_EQ(meaning_of("Dec 31st,2026 9:00"), "2026-12-31T08:00:00Z");
}

TEST(TypedTime, AChangeOfTheClocksMattersOnlyToTheTimeThatIsMeant) {
  const auto next = [](const char* typed, const char* now) {
    return rfc3339(parse_start_time(typed, in_central_europe(now)));
  };
  // On both Sundays, at noon and just after the change.
  EXPECT_EQ(next("2:30", "2027-03-28T10:00:00Z"), "2027-03-29T00:30:00Z");
  EXPECT_EQ(next("2:30", "2027-03-28T01:10:00Z"), "2027-03-29T00:30:00Z");
  EXPECT_EQ(next("2:30", "2027-10-31T11:00:00Z"), "2027-11-01T01:30:00Z");
  EXPECT_EQ(next("sun 2:30", "2027-10-31T01:40:00Z"), "2027-11-07T01:30:00Z");
  EXPECT_THROW(next("2:30", "2027-03-27T22:00:00Z"), std::invalid_argument);
  EXPECT_THROW(next("2:30", "2027-10-30T22:00:00Z"), std::invalid_argument);
  EXPECT_EQ(rfc3339(parse_past_time("2:30", in_central_europe("2027-03-28T00:00:00Z"))),
            "2027-03-27T01:30:00Z");
}

}  // namespace
}  // namespace cmdq::text
