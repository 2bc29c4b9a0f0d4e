#include "core/agents/inquiry.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

namespace cmdq::agents {
namespace {

using ::testing::HasSubstr;

ClientReport report_for(Agent agent, const std::string& version, const std::string& answer = "") {
  return read_report(
      agent, {.output = "\ncmdq-withheld \ncmdq-version " + version + '\n' + answer, .code = 0},
      {});
}

TEST(Inquiry, TheVersionsThatTheTestsRunAreAccepted) {
  const auto pinned = nlohmann::json::parse(
      os::read_file(CMDQ_TESTS_DIR "/../clients/package.json", std::string::npos)
          .value_or(""))["dependencies"];
  for (const auto& [agent, package] : {std::pair(Agent::claude, "@anthropic-ai/claude-code"),
                                       std::pair(Agent::codex, "@openai/codex")}) {
    const std::string version = pinned.at(package);
    EXPECT_FALSE(judge_version(agent, report_for(agent, version).version)) << package;
  }
}

TEST(Inquiry, TheOldestVersionsThatAreAcceptedAreTheOnesThatTheManualNames) {
  const std::string needs = "Claude Code " +
                            std::string(adapter_for(Agent::claude).oldest_version) + " or Codex " +
                            std::string(adapter_for(Agent::codex).oldest_version) + ", or later";
  for (const char* page : {"README.md", "docs/guides/install.md"}) {
    EXPECT_THAT(
        os::read_file(os::Path(CMDQ_TESTS_DIR "/..") / page, std::string::npos).value_or(""),
        HasSubstr(needs));
  }
}

TEST(Inquiry, VersionsAreComparedAsNumbers) {
  const auto advice_for = [](Agent agent, const std::string& line) {
    return judge_version(agent, report_for(agent, line).version)
        .value_or(Blocker())
        .advice.english();
  };
  for (const char* old : {"2.1.272 (Claude Code)", "2.1.99 (Claude Code)", "1.9.999"}) {
    EXPECT_THAT(advice_for(Agent::claude, old), HasSubstr("`claude update`")) << old;
  }
  for (const char* line :
       {"2.1.358 (Claude Code)", "2.1.1000", "2.2.0-beta.1", "v10.0.0", "unknown"}) {
    EXPECT_EQ(advice_for(Agent::claude, line), "") << line;
  }
  EXPECT_THAT(advice_for(Agent::codex, "codex-cli 0.99.0"), HasSubstr("`codex update`"));
  EXPECT_EQ(advice_for(Agent::codex, "codex-cli 0.177.3"), "");
}

// All but the last of each list are what Claude Code 2.1.358 answers.
TEST(Inquiry, ALoginIsBilledUnlessItIsKnownToBeASubscription) {
  const auto is_billed = [](const std::string& account) {
    return report_for(Agent::claude, "2.1.358",
                      R"({"response":{"response":{"account":{"apiProvider":"firstParty")" +
                          account + "}}}}")
        .is_billed;
  };
  for (const char* account :
       {R"(,"tokenSource":"none","apiKeySource":"/login managed key")",
        R"(,"tokenSource":"CLAUDE_CODE_OAUTH_TOKEN","apiKeySource":"apiKeyHelper")",
        R"(,"tokenSource":"ANTHROPIC_AUTH_TOKEN")", "", R"(,"tokenSource":"something new")"}) {
    EXPECT_TRUE(is_billed(account)) << account;
  }
  for (const char* account :
       {R"(,"tokenSource":"none")", R"(,"tokenSource":"CLAUDE_CODE_OAUTH_TOKEN")",
        R"(,"subscriptionType":"Claude Max","apiKeySource":"/login managed key")",
        R"(,"subscriptionType":"a new plan")"}) {
    EXPECT_FALSE(is_billed(account)) << account;
  }
}

}  // namespace
}  // namespace cmdq::agents
