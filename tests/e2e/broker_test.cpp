
#include <csignal>

#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

namespace fs = std::filesystem;

using Broker = WithFakeClient;

TEST_F(Broker, ManyCommandsAtOnceGiveOneBrokerAndLoseNothing) {
  std::vector<pid_t> commands(50);
  for (pid_t& command : commands) {
    command = in_background({"add", "echo ran >> ~/tally; finish"}, "output");
  }
  for (const pid_t command : commands) {
    EXPECT_EQ(os::wait_for_exit(command), 0) << contents(gate("output"));
  }
  const pid_t broker = broker_pid();
  succeed({"start"});
  succeed({"wait"});
  EXPECT_EQ(broker_pid(), broker);
  EXPECT_EQ(text::split(contents(gate("tally")), '\n').size(), commands.size());
  EXPECT_THAT(succeed({"logs", "broker"}), Not(HasSubstr("another broker")));
}

TEST_F(Broker, LookingStartsNoBroker) {
  succeed({"list"});
  succeed({"config", "list"});
  EXPECT_EQ(query({"status"})["broker"]["running"], false);
}

TEST_F(Broker, PauseLetsARunFinishAndStartsNothing) {
  const auto running = add("shop", "await go; finish");
  await_status(running, "running");
  succeed({"pause"});
  const auto held_back = add("blog", "finish");
  open_gate("go");
  EXPECT_EQ(settled(running)["status"], "done");
  EXPECT_THAT(settled(held_back)["reason"], HasSubstr("paused"));
  succeed({"unpause"});
  EXPECT_EQ(settled(held_back)["status"], "done");
}

TEST_F(Broker, FollowingALogOutlastsABrokerCrash) {
  const auto id = add("shop", "begin; say before; await go; say after; succeed");
  const pid_t follower = in_background({"logs", id, "--follow"}, "followed");
  eventually("the first line",
             [&] { return text::contains(contents(gate("followed")), "before"); });
  const pid_t broker = broker_pid();
  ASSERT_GT(broker, 0);
  ::kill(broker, SIGKILL);
  open_gate("go");
  EXPECT_EQ(os::wait_for_exit(follower), 0);
  EXPECT_THAT(contents(gate("followed")), ::testing::EndsWith("before\nafter\n"));
}

TEST_F(Broker, StateDirectoriesTooLongForASocketAddressWorkAndDoNotCollide) {
  const std::string common = gate(std::string(150, 'x'));
  home.environment()["CMDQ_HOME"] = common + "/one";
  EXPECT_EQ(settled(add("shop", "finish one"))["response"], "one");
  const pid_t first = broker_pid();
  home.environment()["CMDQ_HOME"] = common + "/two";
  EXPECT_EQ(settled(add("shop", "finish two"))["id"], 1);
  EXPECT_NE(broker_pid(), first);
  succeed({"stop"});
  home.environment()["CMDQ_HOME"] = common + "/one";
}

TEST_F(Broker, StateIsPrivateAndHoldsNoToken) {
  settled(add("shop", "finish"));
  succeed({"stop"});
  for (const auto& entry : fs::recursive_directory_iterator(home.paths().state_dir)) {
    EXPECT_EQ(entry.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << entry;
    if (entry.is_regular_file()) {
      EXPECT_THAT(contents(entry), Not(HasSubstr("made-up-token"))) << entry;
    }
  }
}

TEST_F(Broker, ABrokenConfigIsReportedAndTheLastGoodSettingsHoldEvenAcrossARestart) {
  set("run.permission_mode", "plan");
  succeed({"start"});
  const std::string broken = "[run]\npermission_mode = plan\n";
  os::write_file(home.paths().config_file(), broken);
  for (const Words& words :
       {Words{"config", "list"}, Words{"config", "set", "run.sandbox", "true"}}) {
    EXPECT_EQ(cmdq(words).code, 2);
    EXPECT_THAT(cmdq(words).err, HasSubstr("line 2"));
  }
  EXPECT_THAT(cmdq({"status"}).err, HasSubstr("line 2"));

  const std::string prompt =
      R"sh(finish "$(grep -o 'permission-mode [a-zA-Z]*' <<< "${arguments[*]}")")sh";
  EXPECT_EQ(settled(add("shop", prompt))["response"], "permission-mode plan");
  succeed({"restart"});
  EXPECT_EQ(settled(add("shop", prompt))["response"], "permission-mode plan");
  EXPECT_EQ(contents(home.paths().config_file()), broken);
}

TEST_F(Broker, ADamagedStoreIsAnErrorAndIsLeftAsItIs) {
  settled(add("shop", "finish"));
  succeed({"stop"});
  const std::string whole = contents(home.paths().store());
  for (const std::string& damaged : {whole.substr(0, whole.size() / 2), std::string()}) {
    os::write_file(home.paths().store(), damaged);
    for (const Words& words : {Words{"list", "--json"}, Words{"add", "finish"}, Words{"start"}}) {
      const os::Finished finished = cmdq(words);
      EXPECT_EQ(finished.code, 1);
      EXPECT_EQ(finished.out, "");
      EXPECT_THAT(finished.err, HasSubstr("damaged"));
    }
    EXPECT_EQ(contents(home.paths().store()), damaged);
  }
}

TEST_F(Broker, AWriteThatDoesNotFitIsAnErrorAndLosesNothing) {
  succeed({"pause"});
  add("shop", "kept");
  os::Command limited = home.command({"add", "-"});
  limited.argv.insert(limited.argv.begin(),
                      {"/bin/sh", "-c", "trap '' XFSZ; ulimit -f 400; exec \"$@\"", "sh"});
  const os::Finished finished = os::run(limited, std::string(900'000, 'x'));
  EXPECT_EQ(finished.code, 1);
  EXPECT_THAT(finished.err, HasSubstr("free space"));
  EXPECT_EQ(query({"list"}).size(), 1);
}

}  // namespace
}  // namespace cmdq::test
