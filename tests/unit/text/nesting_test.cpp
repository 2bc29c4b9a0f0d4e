#include "core/text/nesting.hpp"

#include <gmock/gmock.h>

#include <functional>
#include <vector>

namespace cmdq::text {
namespace {

using ::testing::Optional;

std::string repeated(std::string_view part, std::size_t count) {
  std::string whole;
  for (; count > 0; --count) {
    whole += part;
  }
  return whole;
}

TEST(Nesting, EveryWayToNestTomlCountsTowardOneLimit) {
  const std::vector<std::function<std::string(std::size_t)>> ways{
      [](std::size_t levels) { return repeated("a.", levels - 1) + "a = 1.5\n"; },
      [](std::size_t levels) { return repeated("'a' . ", levels - 1) + "\"a\" = 1\n"; },
      [](std::size_t levels) { return "[" + repeated("a.", levels - 2) + "a]\r\nb = 1\r\n"; },
      [](std::size_t levels) { return "[[" + repeated("a.", levels - 2) + "a]]\nb = 1\n"; },
      [](std::size_t levels) {
        return "a = " + repeated("[\n", levels - 1) + "1" + repeated("]", levels - 1);
      },
      [](std::size_t levels) {
        return "a = " + repeated("{b = 1, a = ", levels - 1) + "1" + repeated("}", levels - 1);
      },
      [](std::size_t levels) {
        return "[a.a]\nb.b = [1.5, {c = '', " + repeated("d.", levels - 6) + "d = 1}]\n";
      }};
  for (const auto& nested : ways) {
    SCOPED_TRACE(nested(7));
    EXPECT_EQ(excess_nesting_in_toml(nested(max_settings_depth)), std::nullopt);
    EXPECT_NE(excess_nesting_in_toml(nested(max_settings_depth + 1)), std::nullopt);
  }
}

TEST(Nesting, StringsCommentsAndNeighboursAreNoLevels) {
  const std::string noise = repeated("[{a.", 200);
  const std::string flat = "# " + noise + "\na = \"\\\"" + noise + "\"\nb = '" + noise +
                           "\\'\nc = \"\"\"\"\n" + noise + "\"\"\"\"\nd = '''\n'" + noise +
                           "'''\ne = [" + repeated("1.5, [2], {a.b = 1}, ", 200) + "]\n" +
                           repeated("[f.g]\nh.i = 1\n", 200);
  EXPECT_EQ(excess_nesting_in_toml(flat), std::nullopt);
  EXPECT_THAT(excess_nesting_in_toml(flat + repeated("a.", 200) + "a = 1"),
              Optional(std::string("line 409: the nesting is over the limit of 100 levels")));
  EXPECT_EQ(excess_nesting_in_json("[\"\\\"" + noise + "\"" + repeated(", [{}]", 200) + "]"),
            std::nullopt);
}

TEST(Nesting, JsonMayBeAsDeepAsTheLimit) {
  const std::string at_limit = repeated("{\"a\":[", 50) + repeated("]}", 50);
  EXPECT_EQ(excess_nesting_in_json(at_limit), std::nullopt);
  EXPECT_THAT(excess_nesting_in_json("[\n" + at_limit + "]"),
              Optional(std::string("line 2: the nesting is over the limit of 100 levels")));
}

}  // namespace
}  // namespace cmdq::text
