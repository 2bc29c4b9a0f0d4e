#include <csignal>

#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

class Crashes : public EndToEnd {
 protected:
  // Starts a task and returns while its one tool call waits for the gate "go".
  std::string start_long_task() {
    const std::string command =
        "echo once >> ran; echo $CLAUDE_PID > ~/client; until [ -e ~/go ]; do sleep 0.05; done";
    script(json{
        {"long task", {{{"tool", "Bash"}, {"input", {{"command", "sh work.sh"}}}}, json::object()}}}
               .dump());
    os::write_file(home.make_project("shop") / "work.sh", command);
    std::string id = add("shop", "long task", {"--allow", "Bash"});
    await_pid("client");
    return id;
  }
};

TEST_F(Crashes, AfterTheBrokerIsKilledTheTaskIsDoneHavingRunOnce) {
  const auto id = start_long_task();
  const auto behind = add("shop", "behind");
  const pid_t broker = broker_pid();
  ASSERT_GT(broker, 0);
  ::kill(broker, SIGKILL);
  open_gate("go");

  // Only `show` is used from here on, which starts no broker.
  await_status(behind, "done");
  EXPECT_EQ(show(id)["status"], "done");
  EXPECT_EQ(show(id)["runs"], 1);
  EXPECT_EQ(contents(home.root() / "shop/ran"), "once\n");
}

TEST_F(Crashes, RestartLeavesARunAlone) {
  const auto id = start_long_task();
  const pid_t before = broker_pid();
  succeed({"restart"});
  EXPECT_NE(broker_pid(), before);
  EXPECT_TRUE(is_alive(await_pid("client")));
  open_gate("go");
  EXPECT_EQ(settled(id)["runs"], 1);
}

TEST_F(Crashes, StopInterruptsARunAndStartContinuesItsSession) {
  const auto id = start_long_task();
  succeed({"stop"});
  const json stopped = show(id);
  EXPECT_EQ(stopped["status"], "interrupted");
  EXPECT_FALSE(is_alive(await_pid("client")));
  EXPECT_THAT(cmdq({"add", "later"}).err, HasSubstr("cmdq start"));
  EXPECT_EQ(cmdq({"wait"}).code, 1);
  EXPECT_EQ(broker_pid(), 0);

  succeed({"start"});
  const json done = settled(id);
  EXPECT_EQ(done["status"], "done");
  EXPECT_EQ(done["session_id"], stopped["session_id"]);
  EXPECT_EQ(done["failed_attempts"], 0);
}

TEST_F(Crashes, AKilledClientIsContinuedInItsSession) {
  const auto id = start_long_task();
  eventually("the client to save its session", [&] {
    return os::run({.argv = {"/bin/grep", "-rq", R"("type":"assistant")",
                             home.root() / ".claude/projects"}})
               .code == 0;
  });
  ::kill(await_pid("client"), SIGKILL);
  const json interrupted = await_status(id, "interrupted");
  const json done = settled(id);
  EXPECT_EQ(done["status"], "done");
  EXPECT_EQ(done["session_id"], interrupted["session_id"]);
  EXPECT_THAT(requests().back()["user_texts"].back(), HasSubstr("Continue"));
}

TEST_F(Crashes, APromptThatMayNotHaveArrivedIsSentAgain) {
  script(json{{"slow start", {{{"wait_for", gate("never")}}, json::object()}}}.dump());
  const auto id = add("shop", "slow start");
  await_requests(1);
  succeed({"stop"});
  succeed({"start"});
  EXPECT_EQ(settled(id)["status"], "done");
  EXPECT_EQ(requests().back()["user_texts"].back(), "slow start");
}

TEST_F(Crashes, CancelEndsARunningTask) {
  const auto id = start_long_task();
  EXPECT_EQ(query({"cancel", id})["status"], "cancelled");
  EXPECT_FALSE(is_alive(await_pid("client")));
}

}  // namespace
}  // namespace cmdq::test
