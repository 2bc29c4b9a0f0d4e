#include "core/os/lock.hpp"
#include "core/os/socket.hpp"
#include "core/store/sqlite.hpp"
#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

namespace fs = std::filesystem;

class Upgrade : public WithFakeClient {
 protected:
  void put_store(const os::Path& fixture) {
    home.paths().create_state_directories();
    for (const char* suffix : {"", "-wal", "-shm"}) {
      fs::remove(home.paths().store().string() + suffix);
    }
    os::write_file(home.paths().store(), "");
    store::Database(home.paths().store()).run_script(contents(fixture / "store.sql"));
  }

  // Later releases may add fields.
  static void expect_all_of(const json& recorded, const json& printed) {
    const json fields = recorded.flatten();
    for (const auto& [place, value] : fields.items()) {
      EXPECT_EQ(printed.at(json::json_pointer(place)), recorded.at(json::json_pointer(place)))
          << place;
    }
  }
};

TEST_F(Upgrade, EveryReleasesStoreAndSettingsGiveTheAnswersThatTheyGaveThen) {
  int answers = 0;
  for (const auto& entry : fs::directory_iterator(CMDQ_TESTS_DIR "/fixtures/releases")) {
    const os::Path& release = entry.path();
    put_store(release);
    fs::copy(release / "config.toml", home.paths().config_file(),
             fs::copy_options::overwrite_existing);
    const json recorded = json::parse(contents(release / "answers.json"));
    for (const auto& [command, answer] : recorded.items()) {
      SCOPED_TRACE(release.filename().string() + ": " + command);
      const os::Finished finished = cmdq(text::split(command + " --json", ' '));
      EXPECT_EQ(finished.err, "");
      expect_all_of(answer, json::parse(finished.out));
      ++answers;
    }
  }
  EXPECT_GT(answers, 5);
}

TEST_F(Upgrade, TheNewBrokerTakesOverWithItsRunsAndItsLogin) {
  const os::Path programs = install_copies();
  const auto running = add("shop", "begin; await go; say ok; succeed");
  await_status(running, "running");
  const pid_t broker = broker_pid();

  install_copies();
  home.environment().erase("CLAUDE_CODE_OAUTH_TOKEN");
  const auto later = add("shop", "finish $CLAUDE_CODE_OAUTH_TOKEN");
  eventually("the new broker", [&] {
    return fs::read_symlink("/proc/" + std::to_string(broker) + "/exe") == programs / "cmdq-broker";
  });
  open_gate("go");
  EXPECT_EQ(settled(later)["response"], "made-up-token");
  EXPECT_EQ(show(running)["status"], "done");
  EXPECT_EQ(show(running)["runs"], 1);
}

TEST_F(Upgrade, TheNewWebServerTakesOverWithItsPortAndItsKeys) {
  const os::Path programs = install_copies();
  const json server = query({"web", "--port", "0"});
  const std::string process = std::to_string(os::lock_holder(home.paths().web_lock()).value_or(0));

  install_copies();
  add("shop", "finish", {"--todo"});
  eventually("the new server", [&] {
    return fs::read_symlink("/proc/" + process + "/exe") == programs / "cmdq-web" &&
           os::run({.argv = {"/usr/bin/env", "curl", "--fail", "--data", "{}", "--oauth2-bearer",
                             server["token"], server["url"].get<std::string>() + "/api/list"},
                    .environment = home.environment()})
                   .code == 0;
  });
  EXPECT_EQ(query({"web"}), server);
}

TEST_F(Upgrade, WhoeverWatchesTheOldBrokerIsHungUpOn) {
  install_copies();
  succeed({"start"});
  const pid_t broker = broker_pid();
  const os::Fd watcher = os::connect_to(home.paths().socket());
  os::send_bytes(watcher.get(), os::watch_request);
  eventually("its answer", [&] { return os::receive(watcher.get()) == "."; });

  install_copies();
  succeed({"start"});
  eventually("it to hang up", [&] { return !os::receive(watcher.get()); });
  EXPECT_EQ(settled(add("shop", "finish"))["status"], "done");
  EXPECT_EQ(broker_pid(), broker);
}

TEST_F(Upgrade, ABrokerThatHangsUpAndKeepsItsLockHasNotLeft) {
  succeed({"stop"});
  // This process plays a broker that is slow to close its socket as it hands over.
  const os::Fd lock = os::try_lock_as_process(home.paths().broker_lock());
  const os::Fd listener = os::listen_on(home.paths().socket());
  const pid_t start = in_background({"start"}, "said");
  int requests = 0;
  eventually("`start` to end", [&] {
    if (const os::Fd caller = os::accept_from(listener.get())) {
      os::wait_for_any({caller.get()}, std::nullopt);
      if (os::receive(caller.get()) == os::watch_request && ++requests > 4) {
        os::send_bytes(caller.get(), ".");
      }
    }
    return !is_alive(start);
  });
  EXPECT_EQ(os::wait_for_exit(start), 0);
  EXPECT_EQ(contents(gate("said")), "The broker is running already.\n");
  EXPECT_EQ(requests, 5);
}

TEST_F(Upgrade, TheFirstCommandAfterOneInPlaceMigratesUnderTheSameBroker) {
  install_copies();
  succeed({"start"});
  const pid_t broker = broker_pid();
  put_store(CMDQ_TESTS_DIR "/fixtures/schema-1");
  store::Database(home.paths().store()).run_script("UPDATE switches SET stopped = 0, paused = 1");
  install_copies();
  EXPECT_EQ(query({"list", "--all"}).size(), 7);
  EXPECT_EQ(broker_pid(), broker);
}

TEST_F(Upgrade, ACheckWhoseKeeperIsBeingReplacedBacksOffAndHoldsNobody) {
  const os::Path keeper = install_copies() / "cmdq-keeper";
  const auto id =
      add("shop", "begin; touch ~/begun; await go; say ok; succeed", {"--check", "true"});
  eventually("the agent", [&] { return fs::exists(gate("begun")); });
  fs::rename(keeper, gate("keeper"));
  open_gate("go");
  eventually("a try", [&] { return show(id)["failed_attempts"] > 0; });
  fs::rename(gate("keeper"), keeper);
  EXPECT_THAT(succeed({"status"}), Not(HasSubstr("Held")));
  EXPECT_EQ(await_status(id, "done")["check"]["passed"], true);
}

TEST_F(Upgrade, ABrokerOfAnotherInstallationIsReplacedBeforeItsStoreIsMigrated) {
  // It goes on with the file that it has open, and so answers as an old broker would.
  succeed({"start"});
  const pid_t old_broker = broker_pid();
  put_store(CMDQ_TESTS_DIR "/fixtures/schema-1");
  store::Database(home.paths().store()).run_script("UPDATE switches SET stopped = 0, paused = 1");

  const auto id = add("shop", "finish");
  EXPECT_THAT(broker_pid(), ::testing::AllOf(::testing::Gt(0), ::testing::Ne(old_broker)));
  EXPECT_EQ(query({"list", "--all"}).size(), 8);
  EXPECT_EQ(id, "9");  // The fixture has had a #8, and no id is used again.
}

TEST_F(Upgrade, ANewerStoreIsRefusedUntouchedAndTheBrokerLeavesItAndTheRunAlone) {
  add("shop", "begin; echo $$ > ~/agent; await go; say ok; succeed");
  const pid_t agent = await_pid("agent");
  const pid_t broker = broker_pid();
  store::Database newer(home.paths().store());
  const auto version = newer.value<int>("PRAGMA user_version");
  newer.run_script("PRAGMA user_version = 1000");
  os::ring(home.paths().socket());
  eventually("the broker to leave", [&] { return !is_alive(broker); });

  const auto bytes = [&] {
    // In another process: closing the file here would drop this one's locks on it.
    return os::run(
               {.argv = {"/bin/cat", home.paths().store(), home.paths().store().string() + "-wal"}})
        .out;
  };
  const std::string before = bytes();
  for (const Words& words :
       {Words{"list"}, Words{"add", "finish"}, Words{"restart"}, Words{"clean", "--yes"}}) {
    const os::Finished finished = cmdq(words);
    EXPECT_EQ(finished.code, 1);
    EXPECT_THAT(finished.err, HasSubstr("newer cmdq"));
  }
  EXPECT_TRUE(bytes() == before);
  EXPECT_TRUE(is_alive(agent));
  newer.run_script("PRAGMA user_version = " + std::to_string(version));
}

}  // namespace
}  // namespace cmdq::test
