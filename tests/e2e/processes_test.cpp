#include <csignal>

#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

using Processes = WithFakeClient;

// Both ignore TERM, and the grandchild is an orphan in a session of its own.
constexpr const char* stubborn_agent = R"(
  trap '' TERM; echo $$ > ~/agent; echo $PPID > ~/keeper
  (setsid bash -c 'echo $$ > ~/grandchild; exec sleep 300' &)
  begin; say working
)";

TEST_F(Processes, SilenceFailsTheTaskAndEndsItsWholeTree) {
  set("run.silence_timeout_secs", "2");
  const auto id = add("shop", std::string(stubborn_agent) + "await never");
  EXPECT_EQ(settled(add("shop", "finish"))["status"], "done");
  EXPECT_EQ(show(id)["status"], "failed");
  EXPECT_THAT(reason(id), HasSubstr("run.silence_timeout_secs"));
  EXPECT_FALSE(is_alive(await_pid("agent")));
  EXPECT_FALSE(is_alive(await_pid("grandchild")));
}

TEST_F(Processes, AClientThatNeverStartsIsEndedAndTriedAgain) {
  set("run.startup_timeout_secs", "2");
  const auto id =
      add("shop",
          "[ -e ~/agent ] || { echo $$ >~/agent; echo Update available; await never; }; finish");
  await_status(id, "interrupted");
  EXPECT_THAT(reason(id), HasSubstr("did not start within 2 s"));
  EXPECT_FALSE(is_alive(await_pid("agent")));
  set("run.startup_timeout_secs", "120");
  EXPECT_EQ(settled(id)["status"], "done");
}

TEST_F(Processes, ARunThatKeepsTalkingFailsAtTheProjectsMaximumDuration) {
  home.make_project("shop");
  succeed({"config", "set", "-C", "shop", "run.max_duration_secs", "4"});
  set("run.silence_timeout_secs", "3");
  const auto id = add("shop", "begin; while say more; do sleep 0.1; done");
  EXPECT_EQ(settled(id)["status"], "failed");
  EXPECT_THAT(reason(id), HasSubstr("4 s (run.max_duration_secs)"));
}

TEST_F(Processes, AClientThatLingersAfterItsResultIsEndedAndTheResultCounts) {
  const json task = settled(add("shop", "echo $$ > ~/agent; finish 'the answer'; await never"));
  EXPECT_EQ(task["status"], "done");
  EXPECT_EQ(task["response"], "the answer");
  EXPECT_FALSE(is_alive(await_pid("agent")));
}

TEST_F(Processes, WhatAFinishedRunLeftBehindIsEnded) {
  const auto id = add("shop", "nohup setsid sleep 300 & echo $! > ~/leftover; finish");
  EXPECT_EQ(settled(id)["status"], "done");
  EXPECT_FALSE(is_alive(await_pid("leftover")));
}

TEST_F(Processes, AKilledKeeperMeansInterruptedAndNeverASecondAgent) {
  const auto id =
      add("shop", "if ((run > 1)); then finish second; exit; fi" + std::string(stubborn_agent) +
                      "succeed; touch ~/said; await never");
  const pid_t grandchild = await_pid("grandchild");
  eventually("its result", [&] { return std::filesystem::exists(gate("said")); });
  ::kill(await_pid("keeper"), SIGKILL);
  await_status(id, "interrupted");
  EXPECT_FALSE(is_alive(await_pid("agent")));
  EXPECT_FALSE(is_alive(grandchild));
  EXPECT_EQ(settled(id)["response"], "second");
}

TEST_F(Processes, ARunThatEndsWhileNoBrokerRunsIsSettledByTheNext) {
  const auto id = add("shop", "echo $PPID > ~/keeper; await go; finish");
  const pid_t keeper = await_pid("keeper");
  const pid_t broker = broker_pid();
  ASSERT_GT(broker, 0);
  ::kill(broker, SIGTERM);
  eventually("the broker to leave", [&] { return broker_pid() == 0; });
  open_gate("go");
  eventually("the run to end", [&] { return !is_alive(keeper); });
  EXPECT_EQ(settled(id)["status"], "done");
  EXPECT_EQ(show(id)["runs"], 1);
}

TEST_F(Processes, RemovingARunningTaskKeepsItsPathUntilItIsGone) {
  const auto id = add("shop", std::string(stubborn_agent) + "await never");
  const auto next = add("shop", "kill -0 $(cat ~/agent) && fail overlapped; finish");
  await_pid("grandchild");
  succeed({"rm", id});
  EXPECT_EQ(settled(next)["status"], "done");
  EXPECT_EQ(cmdq({"show", id}).code, 2);
  EXPECT_FALSE(std::filesystem::exists(home.paths().run(1).log));
}

TEST_F(Processes, ARunGetsItsOwnPathAndNothingElseOfAnotherShell) {
  const std::string path = std::exchange(home.environment()["PATH"], "/nowhere");
  home.environment()["PROJECT_SECRET"] = "hush";
  home.environment()["WANTED"] = "the broker's";
  set("run.pass_env", "WANTED");
  succeed({"start"});
  home.environment()["WANTED"] = "yes";
  home.environment()["PATH"] = path;
  EXPECT_EQ(settled(add("shop", "finish \"$PATH,$PROJECT_SECRET,$WANTED,$CMDQ_RUN\""))["response"],
            path + ",,yes,1");
}

TEST_F(Processes, AnotherClientDirectoryIsAnotherAccountAndGetsNoToken) {
  const std::string prompt = "finish \"$CLAUDE_CONFIG_DIR,$CLAUDE_CODE_OAUTH_TOKEN\"";
  EXPECT_EQ(settled(add("shop", prompt))["response"], ",made-up-token");
  home.environment()["CLAUDE_CONFIG_DIR"] = gate("work");
  const json other = settled(add("shop", prompt));
  EXPECT_EQ(other["response"], gate("work") + ",");
  EXPECT_NE(other["account"], "claude");
}

TEST_F(Processes, AMissingClientHoldsTheAccountUntilItIsThere) {
  set("claude.executable", gate("not-yet"));
  const auto id = add("shop", "finish");
  EXPECT_EQ(settled(id)["status"], "queued");
  EXPECT_EQ(holds().at(0)["kind"], "setup");
  set("claude.executable", "");
  succeed({"probe"});
  EXPECT_EQ(await_status(id, "done")["failed_attempts"], 0);
}

TEST_F(Processes, AVanishedDirectoryFailsOnlyItsTask) {
  succeed({"pause"});
  const auto id = add("shop", "finish");
  std::filesystem::remove(home.root() / "shop");
  succeed({"unpause"});
  EXPECT_THAT(settled(id)["reason"], HasSubstr("directory is gone"));
  EXPECT_EQ(settled(add("blog", "finish"))["status"], "done");
}

TEST_F(Processes, ThreeUnknownErrorsInARowHoldTheAccount) {
  for (int count = 0; count < 5; ++count) {
    add("shop", "begin; [[ -e ~/mended ]] || fail 'quantum flux'; finish");
  }
  EXPECT_EQ(cmdq({"wait"}).code, 1);
  EXPECT_EQ(show("1")["reason"], "quantum flux");
  EXPECT_THAT(holds().at(0)["reason"], HasSubstr("quantum flux"));
  succeed({"probe"});
  EXPECT_EQ(cmdq({"wait"}).code, 1);
  EXPECT_EQ(query({"status"})["counts"], (json{{"failed", 3}, {"queued", 2}}));

  open_gate("mended");
  succeed({"probe"});
  await_status("5", "done");
}

TEST_F(Processes, AnErrorResultIsNotDoneEvenWithExitZero) {
  const auto id =
      add("shop",
          R"(begin; echo '{"type":"result","subtype":"success","is_error":true,"result":"no"}')");
  EXPECT_EQ(settled(id)["status"], "failed");
}

TEST_F(Processes, FromInsideARunCmdqOnlyReadsAndAddsToToDo) {
  const auto id =
      add("shop",
          "q=" CMDQ_BUILD_DIR
          "/bin/cmdq; for words in list 'add --todo more' 'promote 2' 'add more' 'cancel 1' stop "
          "'config set run.allow Bash'; do $q $words >&2; codes+=$?; done; finish $codes");
  EXPECT_EQ(settled(id)["response"], "0011111");
}

}  // namespace
}  // namespace cmdq::test
