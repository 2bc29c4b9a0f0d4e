#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

using Money = EndToEnd;

// The shell has the subscription's token beside the address, so that is where the token belongs.
TEST_F(Money, NoApiKeyReachesARunFromAProject) {
  const std::string api = home.environment()["ANTHROPIC_BASE_URL"];
  const Words settings{"{}",
                       R"({"env": {"ANTHROPIC_API_KEY": "key-from-project"}})",
                       R"({"env": {"ANTHROPIC_AUTH_TOKEN": "token-from-project"}})",
                       R"({"apiKeyHelper": "echo key-from-helper"})",
                       json{{"env",
                             {{"CLAUDE_CODE_USE_ANTHROPIC_AWS", "1"},
                              {"ANTHROPIC_AWS_API_KEY", "key-for-aws"},
                              {"ANTHROPIC_AWS_WORKSPACE_ID", "w"},
                              {"AWS_REGION", "us-east-1"},
                              {"AWS_EC2_METADATA_DISABLED", "true"},
                              {"ANTHROPIC_AWS_BASE_URL", api}}}}
                           .dump(),
                       json{{"env",
                             {{"CLAUDE_CODE_USE_MANTLE", "1"},
                              {"CLAUDE_CODE_SKIP_MANTLE_AUTH", "1"},
                              {"AWS_REGION", "us-east-1"},
                              {"AWS_EC2_METADATA_DISABLED", "true"},
                              {"AWS_BEARER_TOKEN_BEDROCK", "token-for-aws"},
                              {"ANTHROPIC_BEDROCK_MANTLE_BASE_URL", api}}}}
                           .dump()};
  for (std::size_t index = 0; index < settings.size(); ++index) {
    const std::string project = "project" + std::to_string(index);
    os::write_file(home.make_project(project + "/.claude") / "settings.json", settings[index]);
    add(project, "task");
  }
  succeed({"wait", "1", "2", "3", "4", "5", "6"});
  ASSERT_EQ(requests().size(), settings.size());
  for (const json& request : requests()) {
    EXPECT_EQ(request["api_key"], "");
    EXPECT_EQ(request["authorization"], "Bearer made-up-token");
  }
}

TEST_F(Money, ApiBillingLetsTheKeyThrough) {
  home.environment()["ANTHROPIC_API_KEY"] = "key-from-shell";
  set("claude.api_billing", "true");
  settled(add("shop", "task"));
  EXPECT_EQ(requests().at(0)["api_key"], "key-from-shell");
}

TEST_F(Money, WorkFinishedOnOverageIsKeptAndNothingMoreIsUsed) {
  script(R"({"paid": [{"overage": true, "reset_in": 3600, "text": "finished"}]})");
  const auto paid = add("shop", "paid");
  const auto next = add("shop", "next");
  EXPECT_EQ(settled(paid)["response"], "finished");
  EXPECT_EQ(holds().at(0)["kind"], "billing");
  EXPECT_FALSE(holds().at(0)["until"].is_null());
  EXPECT_THAT(succeed({"probe"}), HasSubstr("would be billed"));
  succeed({"start"});
  EXPECT_EQ(show(next)["runs"], 0);

  set("limits.allow_overage", "true");
  EXPECT_EQ(await_status(next, "done")["runs"], 1);
}

TEST_F(Money, RunsStillWorkingOnOverageAreStoppedAndContinueAfterTheReset) {
  set("limits.resume_buffer_secs", "0");
  script(json{{"bystander", {{{"wait_for", gate("never")}}, json::object()}},
              {"paid",
               {{{"overage", true},
                 {"reset_in", 6},
                 {"tool", "Bash"},
                 {"input", {{"command", "sleep 100"}}}},
                json::object()}}}
             .dump());
  const auto bystander = add("blog", "bystander");
  await_requests(1);
  const auto paid = add("shop", "paid", {"--allow", "Bash"});
  const json session = await_status(paid, "waiting_limit")["session_id"];
  await_status(bystander, "waiting_limit");
  const double reset = parse_time(holds().at(0)["until"]);

  succeed({"wait", paid, bystander});
  EXPECT_EQ(show(paid)["session_id"], session);
  EXPECT_GE(requests().at(2)["at"].get<double>(), reset);
}

TEST_F(Money, AllowedOverageHoldsNothing) {
  set("limits.allow_overage", "true");
  script(
      R"({"paid": [{"overage": true, "reset_in": 3600, "tool": "Bash", "input": {"command": "echo hi"}}, {}]})");
  EXPECT_EQ(settled(add("shop", "paid"))["runs"], 1);
  EXPECT_EQ(holds(), json::array());
}

TEST_F(Money, ASpendLimitHoldsTheAccountWithNoInventedReset) {
  script(R"({"task": [{"limit": "overage", "reset_in": 3600}]})");
  EXPECT_EQ(settled(add("shop", "task"))["status"], "queued");
  ASSERT_EQ(holds().size(), 1);
  EXPECT_EQ(holds()[0]["kind"], "billing");
  EXPECT_EQ(holds()[0]["until"], nullptr);
}

}  // namespace
}  // namespace cmdq::test
