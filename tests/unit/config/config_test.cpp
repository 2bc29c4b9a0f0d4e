#include "core/config/config.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/config/edit.hpp"
#include "core/os/temporary_directory.hpp"
#include "core/text/text.hpp"

namespace cmdq::config {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;
using ::testing::UnorderedElementsAre;

Config read(std::string_view text) {
  return parse(text, "config.toml");
}

std::string set(std::string_view text, std::string_view key, const std::string& value,
                const std::optional<std::string>& project = std::nullopt) {
  return with_change(text, parse_change(key, {value}, project), "config.toml");
}

TEST(Config, WhatIsOutOfRangeUnknownOrMistypedIsNamed) {
  const Config config = read("[queue]\nmax_auto_runs = 99\nspeed = 1\n[run]\nsandbox = 'maybe'\n");
  EXPECT_EQ(config.global.max_auto_runs, 20);
  EXPECT_FALSE(config.global.sandbox);
  EXPECT_THAT(text::split(joined(config.warnings, "\n").english(), '\n'),
              UnorderedElementsAre(HasSubstr("line 2: queue.max_auto_runs"),
                                   HasSubstr("line 3: unknown setting queue.speed"),
                                   HasSubstr("line 5: run.sandbox")));
}

TEST(Config, AFileAsPeopleSaveItReadsLikeACleanOne) {
  const Config config = read(
      "\xEF\xBB\xBF[Run]\r\n\r\nPermission_Mode = 'PLAN'\r\nmax_attempts = \"2\"\r\nallow = "
      "'Read'");
  EXPECT_THAT(config.warnings, IsEmpty());
  EXPECT_EQ(config.global.permission_mode, "plan");
  EXPECT_EQ(config.global.max_attempts, 2);
  EXPECT_THAT(config.global.allow, ElementsAre("Read"));
}

TEST(Config, AParseErrorGivesItsLine) {
  EXPECT_THAT([] { read("\n\n[run\n"); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("line 3")));
}

TEST(Config, AProjectOverridesOnlyRunSettings) {
  const Config config = read(
      "[project.\"/가게/\"]\nrun.sandbox = true\nclaude.claude_api_billing = "
      "true\n[run]\nmax_attempts = "
      "2\n");
  EXPECT_TRUE(config.for_path("/가게").sandbox);
  EXPECT_EQ(config.for_path("/가게").max_attempts, 2);
  EXPECT_FALSE(config.for_path("/가게").claude_api_billing);
  EXPECT_FALSE(config.for_path("/other").sandbox);
  EXPECT_EQ(config.warnings.size(), 1);
}

TEST(Config, AnOversizedFileIsRefused) {
  const os::TemporaryDirectory directory;
  os::write_file(directory.path() / "big", std::string((1U << 20U) + 1, '#'));
  EXPECT_THAT([&] { read_text(directory.path() / "big"); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("1 MiB")));
}

TEST(ConfigSet, ReplacesOnlyTheValue) {
  EXPECT_EQ(set("\xEF\xBB\xBF# 설정\r\n[Limits]\r\nContinuation_Prompt = '계속' # 왜\r\n",
                "limits.continuation_prompt", "go \"on\""),
            "\xEF\xBB\xBF# 설정\r\n[Limits]\r\nContinuation_Prompt = \"go \\\"on\\\"\" # 왜\r\n");
  EXPECT_EQ(set("run.max_attempts = 10", "run.max_attempts", "3"), "run.max_attempts = 3");
  EXPECT_EQ(set("run = { sandbox = false, max_attempts = 2 }\n", "run.sandbox", "on"),
            "run = { sandbox = true, max_attempts = 2 }\n");
}

TEST(ConfigSet, KeepsTheCommentsInsideAList) {
  EXPECT_EQ(set("[run]\nallow = [ # mine\n  'Bash(a #b)', # why\n]\n", "run.allow", "Read"),
            "[run]\n# mine\n# why\nallow = [\"Read\"]\n");
}

TEST(ConfigSet, AddsAKeyHoweverItsTableIsWritten) {
  EXPECT_EQ(set("", "run.sandbox", "true"), "[run]\nsandbox = true\n");
  EXPECT_EQ(set("[run] # mine\r\n[queue]\r\n", "run.sandbox", "true"),
            "[run] # mine\r\nsandbox = true\r\n[queue]\r\n");
  EXPECT_EQ(set("run.max_attempts = 2", "run.sandbox", "true"),
            "run.max_attempts = 2\nrun.sandbox = true\n");
  EXPECT_EQ(set("run.allow = [\n]\n", "run.sandbox", "true"),
            "run.sandbox = true\nrun.allow = [\n]\n");
  EXPECT_EQ(set("run = { max_attempts = 2 }\n", "run.sandbox", "true"),
            "run = { sandbox = true, max_attempts = 2 }\n");
}

TEST(ConfigSet, ChangesTheSpellingThatIsInForce) {
  EXPECT_EQ(set("[RUN]\nsandbox = false\n[run]\nsandbox = false\n", "run.sandbox", "true"),
            "[RUN]\nsandbox = false\n[run]\nsandbox = true\n");
}

TEST(ConfigSet, NamesTheLineWhereATableIsSomethingElse) {
  for (const char* text : {"\nrun = 5\n", "\n[[run]]\n"}) {
    EXPECT_THAT(
        [&] { set(text, "run.sandbox", "true"); },
        ::testing::ThrowsMessage<std::invalid_argument>(HasSubstr("line 2: run must be a table")));
  }
}

TEST(ConfigSet, FindsAProjectWithLettersOfAnyScript) {
  EXPECT_EQ(set("[project.\"/josé/あ\"]\nrun.sandbox = false\n", "run.sandbox", "true", "/josé/あ"),
            "[project.\"/josé/あ\"]\nrun.sandbox = true\n");
}

TEST(ConfigSet, WritesOneTableForEachProject) {
  std::string text = set("", "run.sandbox", "true", "/a.b");
  text = set(text, "run.max_attempts", "2", "/c");
  EXPECT_EQ(set(text, "run.allow", "Read", "/a.b"),
            "[project.\"/a.b\"]\nrun.sandbox = true\nrun.allow = "
            "[\"Read\"]\n\n[project.\"/c\"]\nrun.max_attempts = 2\n");
}

TEST(Config, EachReleasesFileStillReadsWhole) {
  const Config config = read(read_text(CMDQ_TESTS_DIR "/fixtures/schema-1/config.toml"));
  EXPECT_THAT(config.warnings, IsEmpty());
  EXPECT_EQ(config.keys_in_file.size(), 28);
  EXPECT_THAT(config.for_path("/home/user/shop").allow, ElementsAre("Bash(npm test:*)"));
}

}  // namespace
}  // namespace cmdq::config
