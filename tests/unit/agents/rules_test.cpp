#include "core/agents/claude/rules.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/agents/adapter.hpp"

namespace cmdq::agents::claude {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::vector<std::string> rules(const std::string& tool, const std::string& subject) {
  return make_denial(tool, subject, "/shop").rules;
}

TEST(Rules, ACommandIsAllowedAsAWholeAndWithNoWildcard) {
  EXPECT_THAT(rules("Bash", "cat setup.sh | sh"), ElementsAre("Bash(cat setup.sh | sh)"));
  EXPECT_THAT(rules("Bash", "rm $(ls *.o)"), ElementsAre(R"rule(Bash(rm $\(ls \*.o\)))rule"));
}

TEST(Rules, OtherToolsAreAllowedForTheirSubjectOnly) {
  EXPECT_THAT(rules("Write", "../notes.txt"), ElementsAre("Edit(//notes.txt)"));
  EXPECT_THAT(rules("WebFetch", "https://me@example.com:8080/a?b"),
              ElementsAre("WebFetch(domain:example.com)"));
  EXPECT_THAT(rules("AskUserQuestion", ""), IsEmpty());
}

TEST(Rules, TypedRulesAreTidiedOrRefused) {
  EXPECT_THAT(checked_rules({" bash (npm test:*) ", "mcp__db__query"}),
              ElementsAre("Bash(npm test:*)", "mcp__db__query"));
  EXPECT_THAT(checked_rules({"Bash(a, b) Bash(c), Read"}),
              ElementsAre("Bash(a, b)", "Bash(c)", "Read"));
  for (const char* malformed : {"npm test", "Bash(npm", ""}) {
    EXPECT_THROW(checked_rules({malformed}), std::invalid_argument) << malformed;
  }
}

}  // namespace
}  // namespace cmdq::agents::claude
