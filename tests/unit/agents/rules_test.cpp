#include "core/agents/claude/rules.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace cmdq::agents::claude {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::vector<std::string> rules(const std::string& tool, const std::string& subject) {
  return make_denial(tool, subject, "/shop").rules;
}

TEST(Rules, ACommandIsAllowedExactlyAndSoIsEachOfItsParts) {
  EXPECT_THAT(rules("Bash", "npm test"), ElementsAre("Bash(npm test)"));
  EXPECT_THAT(
      rules("Bash", "a 2>&1 | b 'x|y' && c"),
      ElementsAre("Bash(a 2>&1 | b 'x|y' && c)", "Bash(a 2>&1)", "Bash(b 'x|y')", "Bash(c)"));
}

TEST(Rules, TheBodyOfAHereDocumentGrantsNothing) {
  EXPECT_THAT(rules("Bash", "cat <<END\nrm -rf x\nEND"),
              ElementsAre("Bash(cat <<END\nrm -rf x\nEND)", "Bash(cat <<END)"));
}

TEST(Rules, OtherToolsAreAllowedForTheirSubjectOnly) {
  EXPECT_THAT(rules("Write", "../notes.txt"), ElementsAre("Edit(//notes.txt)"));
  EXPECT_THAT(rules("WebFetch", "https://me@example.com:8080/a?b"),
              ElementsAre("WebFetch(domain:example.com)"));
  EXPECT_THAT(rules("AskUserQuestion", ""), IsEmpty());
}

TEST(Rules, TypedRulesAreTidiedOrRefused) {
  EXPECT_EQ(checked_rule(" bash (npm test:*) "), "Bash(npm test:*)");
  EXPECT_EQ(checked_rule("mcp__db__query"), "mcp__db__query");
  EXPECT_THROW(checked_rule("npm test"), std::invalid_argument);
  EXPECT_THROW(checked_rule("Bash(npm"), std::invalid_argument);
  EXPECT_THROW(checked_rule(""), std::invalid_argument);
}

}  // namespace
}  // namespace cmdq::agents::claude
