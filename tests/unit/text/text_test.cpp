#include "core/text/text.hpp"

#include <gtest/gtest.h>

#include "core/text/ranges.hpp"
#include "core/text/times.hpp"

namespace cmdq::text {
namespace {

using namespace std::chrono_literals;

TEST(Text, ControlCharactersAndBrokenBytesAreMadeHarmless) {
  EXPECT_EQ(harmless("a\x1b[2J\r\n\tb\rc"), "a␛[2J\n\tb␍c");
  EXPECT_EQ(harmless("\xC2\x9B \xFF 한"), "� � 한");
  EXPECT_EQ(one_line("  two\r\n\n lines "), "two lines");
}

TEST(Text, WideCharactersTakeTwoCellsAndAreNeverSplit) {
  EXPECT_EQ(width("a한글"), 5);
  EXPECT_EQ(fit("a한글", 5), "a한글");
  EXPECT_EQ(fit("a한글", 4), "a한…");
  EXPECT_EQ(fit("a한글", 3), "a…");
  EXPECT_EQ(fit("a한글", 0), "");
}

TEST(Text, OnlyAWholeNumberParses) {
  EXPECT_EQ(parse_number<int>("12"), 12);
  EXPECT_EQ(parse_number<int>("12s"), std::nullopt);
  EXPECT_EQ(parse_number<int>("99999999999"), std::nullopt);
}

TEST(Times, AreWrittenInUtcAndSpansInTwoUnits) {
  EXPECT_EQ(rfc3339(Moment(1798222429s)), "2026-12-25T18:13:49Z");
  EXPECT_EQ(span(59s), "59s");
  EXPECT_EQ(span(2h + 10min + 9s), "2h 10m");
  EXPECT_EQ(span(72h), "3d");
}

TEST(Text, RangesAreReadAsPeopleTypeThem) {
  const std::vector<Range> expected{{1, 1}, {3, 5}};
  for (const char* typed : {"1,3-5", " 1, 3 - 5 ", "1,3~5", "1,3–5", "１，３-５", "1,3-5,"}) {
    EXPECT_EQ(parse_ranges(typed), expected) << typed;
  }
  for (const char* bad : {"", "0", "-1", "5-3", "1,,2", "1-", "1 2", "a", "1-2-3"}) {
    EXPECT_FALSE(parse_ranges(bad)) << bad;
  }
}

TEST(Text, AnOpeningLineCountsCharactersAndNotBytes) {
  EXPECT_EQ(opening_line("\r\n  가나다 라마\r\nsecond", 60), "가나다 라마");
  EXPECT_EQ(opening_line("가나다 라마", 4), "가나다");
}

}  // namespace
}  // namespace cmdq::text
