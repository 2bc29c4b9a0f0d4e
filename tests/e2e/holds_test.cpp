#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

using Limits = EndToEnd;
using Login = EndToEnd;

std::string address_of_stopped_api() {
  standin::SealedHome other(CMDQ_BUILD_DIR "/bin/cmdq", "/bin/false");
  return other.environment().at("ANTHROPIC_BASE_URL");
}

TEST_F(Limits, AMidTurnLimitContinuesInTheSameSessionAfterTheReset) {
  script(R"({"fix it": [{"tool": "Bash", "input": {"command": "sh -c 'echo 1 >> steps'"}},
                        {"limit": "five_hour", "reset_in": 4},
                        {"tool": "Bash", "input": {"command": "sh -c 'echo 2 >> steps'"}},
                        {"text": "fixed"}]})");
  set("limits.continuation_prompt", "carry on");
  const auto id = add("shop", "fix it", {"--model", "opus", "--allow", "Bash(sh -c:*)"});
  const auto behind = add("shop", "behind");
  const json waiting = await_status(id, "waiting_limit");
  const double reset = parse_time(holds().at(0)["until"]);
  EXPECT_EQ(waiting["reason"], "5-hour limit");
  EXPECT_EQ(parse_time(waiting["not_before"]), reset + 5);

  succeed({"wait", id, behind});
  EXPECT_EQ(contents(home.root() / "shop/steps"), "1\n2\n");
  EXPECT_EQ(show(id)["runs"], 2);
  EXPECT_EQ(show(id)["failed_attempts"], 0);
  const json resumed = requests().at(2);
  EXPECT_EQ(resumed["session"], waiting["session_id"]);
  EXPECT_EQ(resumed["user_texts"], (json{"fix it", "carry on"}));
  EXPECT_THAT(resumed["model"], HasSubstr("opus"));
  EXPECT_GE(resumed["at"].get<double>(), reset + 5);
  EXPECT_LE(resumed["at"].get<double>(), reset + 10);
  EXPECT_EQ(holds(), json::array());
}

TEST_F(Limits, OneLaunchForTwentyQueuedTasks) {
  script(R"({"task": [{"limit": "seven_day", "reset_in": 400000}]})");
  const auto first = add("project0", "task");
  for (int index = 1; index < 10; ++index) {
    add("project0", "task");
  }
  await_status(first, "waiting_limit");
  for (int index = 10; index < 20; ++index) {
    add("project" + std::to_string(index), "task");
  }
  succeed({"restart"});  // Returns once a broker has looked at all twenty.

  int runs = 0;
  for (const json& task : query({"list"})) {
    runs += task["runs"].get<int>();
    EXPECT_EQ(task["reason"], "weekly limit");
    EXPECT_GT(parse_time(task["not_before"]) - parse_time(task["created_at"]), 399'000);
  }
  EXPECT_EQ(runs, 1);
  EXPECT_EQ(requests().size(), 1);
  EXPECT_EQ(cmdq({"wait", "--timeout", "0"}).code, 124);
}

TEST_F(Limits, WhileTheServerStillRefusesOneTaskProbesAndUsesNoAttempts) {
  set("run.max_attempts", "1");
  set("limits.resume_buffer_secs", "0");
  script(json{{"probing",
               {{{"limit", "five_hour"}, {"reset_in", 3}},
                {{"limit", "five_hour"}, {"reset_in", -2}},
                {{"wait_for", gate("served")}}}}}
             .dump());
  const auto probing = add("shop", "probing");
  await_status(probing, "waiting_limit");
  const auto other = add("blog", "other");
  await_requests(3);
  EXPECT_EQ(show(other)["runs"], 0);
  EXPECT_THAT(reason(other), HasSubstr("#" + probing + " tries first"));
  EXPECT_GE(requests()[2]["at"].get<double>() - requests()[1]["at"].get<double>(), 5);

  open_gate("served");
  succeed({"wait", probing, other});
}

TEST_F(Limits, AProbeThatIsRefusedWithNoTimeLeavesTheKnownResetStanding) {
  script(R"({"task": [{"limit": "seven_day", "reset_in": 259200}, {"limit": "seven_day"}]})");
  const auto id = add("shop", "task");
  await_status(id, "waiting_limit");
  const json known = holds().at(0);
  succeed({"probe"});
  await_requests(2);
  await_status(id, "waiting_limit");
  EXPECT_EQ(holds().at(0)["until"], known["until"]);
  EXPECT_EQ(holds().at(0)["next_try"], known["next_try"]);
  EXPECT_EQ(show(id)["runs"], 2);
}

TEST_F(Limits, ALimitWithNoResetTimeIsTriedSoon) {
  script(R"({"task": [{"limit": "five_hour"}, {"text": "through"}]})");
  const json task = settled(add("shop", "task"));
  EXPECT_EQ(task["response"], "through");
  EXPECT_EQ(requests().at(0)["session"], requests().at(1)["session"]);
  EXPECT_THAT(requests().at(1)["user_texts"][0], HasSubstr("task"));
}

TEST_F(Limits, AModelsLimitHoldsOnlyThatFamily) {
  script(R"({"big job": [{"limit": "seven_day_opus", "reset_in": 90000}]})");
  await_status(add("shop", "big job", {"--model", "opus"}), "waiting_limit");
  const auto same_family = add("blog", "more", {"--model", "claude-opus-5-6"});
  EXPECT_EQ(settled(add("wiki", "small job"))["status"], "done");
  EXPECT_EQ(show(same_family)["runs"], 0);
  EXPECT_EQ(holds().at(0)["model"], "opus");
}

TEST_F(Limits, ATaskWhoseSessionVanishedWhileItWaitedRerunsItsPrompt) {
  script(R"({"task": [{"limit": "five_hour", "reset_in": 3600}, {"text": "through"}]})");
  const auto id = add("shop", "task");
  const json session = await_status(id, "waiting_limit")["session_id"];
  std::filesystem::remove_all(home.root() / ".claude/projects");
  succeed({"probe"});
  EXPECT_NE(settled(id)["session_id"], session);
  EXPECT_EQ(requests().back()["user_texts"], json{"task"});
}

TEST_F(Limits, APlain429IsRetriedInItsSessionUntilTheAttemptsRunOut) {
  set("run.max_attempts", "2");
  script(R"({"task": [{"status": 429, "text": "Slow down"}]})");
  const auto id = add("shop", "task");
  const auto behind = add("shop", "behind");
  EXPECT_EQ(settled(id)["status"], "failed");
  EXPECT_THAT(reason(id), HasSubstr("attempt 2 of 2"));
  EXPECT_EQ(settled(behind)["status"], "done");
  EXPECT_EQ(requests().at(0)["session"], requests().at(1)["session"]);
  EXPECT_EQ(holds(), json::array());
}

TEST_F(Login, AnExpiredLoginIsOneHoldThatClearsByItself) {
  set("run.max_attempts", "1");
  script(R"({"task": [{"status": 401, "text": "OAuth token has expired"}]})");
  for (int count = 0; count < 10; ++count) {
    add("shop", "task");
  }
  const os::Finished stuck = cmdq({"wait"});
  EXPECT_EQ(stuck.code, 1);
  EXPECT_THAT(stuck.out, HasSubstr("/login"));
  EXPECT_THAT(stuck.out, HasSubstr("claude.api_billing"));
  ASSERT_EQ(holds().size(), 1);
  EXPECT_EQ(holds()[0]["kind"], "login");
  EXPECT_EQ(show("2")["runs"], 0);

  script("{}");
  await_status("10", "done");
  EXPECT_EQ(query({"status"})["counts"], (json{{"done", 10}}));
}

TEST_F(Login, APromptThatMetNoLoginStillReachesTheModel) {
  home.environment().erase("CLAUDE_CODE_OAUTH_TOKEN");
  const auto id = add("shop", "the real prompt");
  EXPECT_EQ(settled(id)["status"], "queued");
  home.environment()["CLAUDE_CODE_OAUTH_TOKEN"] = "made-up-token";
  succeed({"restart"});
  EXPECT_EQ(settled(id)["status"], "done");
  EXPECT_EQ(show(id)["failed_attempts"], 0);
  EXPECT_THAT(requests().back()["user_texts"][0], HasSubstr("the real prompt"));
}

TEST_F(Login, WithTheNetworkDownNoTaskFailsOrUsesAnAttempt) {
  set("run.max_attempts", "1");
  const std::string api =
      std::exchange(home.environment()["ANTHROPIC_BASE_URL"], address_of_stopped_api());
  const auto id = add("shop", "the real prompt");
  const auto behind = add("shop", "behind");
  eventually("a second try",
             [&] { return show(id)["runs"] == 2 && show(id)["status"] == "queued"; });
  ASSERT_EQ(holds().size(), 1);
  EXPECT_EQ(holds()[0]["kind"], "outage");

  home.environment()["ANTHROPIC_BASE_URL"] = api;
  succeed({"restart"});
  succeed({"probe"});
  succeed({"wait", id, behind});
  EXPECT_THAT(requests().front()["user_texts"][0], HasSubstr("the real prompt"));
}

}  // namespace
}  // namespace cmdq::test
