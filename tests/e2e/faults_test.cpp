#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include "core/os/lock.hpp"
#include "core/os/socket.hpp"
#include "core/store/store.hpp"
#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"
#include "tests/e2e/jumping_clock.hpp"

namespace cmdq::test {
namespace {

namespace fs = std::filesystem;

// The state is on a small file system that only this test's processes see.
class OnItsOwnDisk : public WithFakeClient {
 protected:
  void SetUp() override {
    fs::create_directory(disk);
    if (::unshare(CLONE_NEWNS) != 0 ||
        ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) != 0) {
      GTEST_SKIP() << "only root can mount a file system";
    }
    ASSERT_EQ(::mount("none", disk.c_str(), "tmpfs", 0, "size=8m,mode=700"), 0);
  }

  void TearDown() override {
    WithFakeClient::TearDown();
    cmdq({"stop"});
    ::umount2(disk.c_str(), MNT_DETACH);
  }

  void fill() {
    EXPECT_THROW(os::write_file(disk / "filler", std::string(9'000'000, 'x')), std::system_error);
  }
  void remount(unsigned long flags) {
    eventually("the files to be closed", [&] {
      return ::mount(nullptr, disk.c_str(), nullptr, MS_REMOUNT | flags, nullptr) == 0;
    });
  }

  void expect_claude_undisturbed() {
    const std::string captured = CMDQ_TESTS_DIR "/fixtures/claude-interactive/";
    const os::Finished line = hook({"statusline"}, contents(captured + "statusline-normal.json"));
    EXPECT_EQ(line.code, 0);
    EXPECT_NE(line.out, "");
    const os::Finished event = hook({"event"}, contents(captured + "hook-stop.json"));
    EXPECT_EQ(event.code, 0);
    EXPECT_EQ(event.out, "");
  }

  os::Path disk = home.paths().state_dir;
};

TEST_F(OnItsOwnDisk, AFullDiskEndsTheRunAndTheQueueGoesOnOnceThereIsRoom) {
  const auto running = add("shop", "begin; say working; echo $$ > ~/agent; await go; succeed");
  const auto waiting = add("shop", "finish");
  const pid_t agent = await_pid("agent");
  fill();

  const os::Finished refused = cmdq({"add", "-"}, std::string(900'000, 'x'));
  EXPECT_EQ(refused.code, 1);
  EXPECT_THAT(refused.err, HasSubstr("free space"));
  EXPECT_THAT(cmdq({"config", "set", "run.sandbox", "true"}).err, HasSubstr("No space"));
  expect_claude_undisturbed();
  eventually("the run to be ended", [&] { return !is_alive(agent); });

  fs::remove(disk / "filler");
  open_gate("go");
  await_status(waiting, "done");
  EXPECT_EQ(await_status(running, "done")["runs"], 2);
  EXPECT_EQ(query({"list"}).size(), 2);
}

TEST_F(OnItsOwnDisk, ACommandThatFailsOnAFullDiskChangesNoSettingOnAnother) {
  // The state stays where it is, and the settings move to the home's own disk.
  home.environment()["XDG_STATE_HOME"] = home.root();
  const std::string state = home.environment().extract("CMDQ_HOME").mapped();
  set("run.check_rounds", "5");
  const auto id = add("shop", "begin; say no; fail 'it went wrong'");
  ASSERT_EQ(settled(id)["status"], "failed");
  const Words retry{"retry", id, "--allow", "Bash(make)", "--remember"};
  const std::string before = contents(gate(".config/cmdq/config.toml"));
  succeed({"stop"});
  {
    // With this open, a command needs no room to read the store, and gets as far as its commit.
    store::Store held_open({.config_dir = disk, .state_dir = disk});
    os::write_file(disk / "room", "for the last good settings, and no more");
    fill();
    for (const Words& words : {Words{"config", "set", "run.sandbox", "true"}, retry}) {
      EXPECT_THAT(cmdq(words).err, HasSubstr("No space"));
    }
    fs::remove(disk / "room");
    EXPECT_THAT(cmdq(retry).err, HasSubstr("cannot use the store"));
    fs::remove(disk / "filler");
  }
  EXPECT_EQ(contents(gate(".config/cmdq/config.toml")), before);
  EXPECT_EQ(std::distance(fs::directory_iterator(gate(".config/cmdq")), {}), 1);
  succeed(retry);
  EXPECT_THAT(contents(gate(".config/cmdq/config.toml")), HasSubstr("Bash(make)"));
  home.environment()["CMDQ_HOME"] = state;
}

TEST_F(OnItsOwnDisk, AReadOnlyStateIsAClearErrorAndLosesNothing) {
  succeed({"stop"});
  const auto kept = add("shop", "finish");
  remount(MS_RDONLY);
  for (const Words& words : {Words{"add", "finish"}, Words{"start"}, Words{"rm", kept}}) {
    const os::Finished finished = cmdq(words);
    EXPECT_EQ(finished.code, 1);
    EXPECT_THAT(finished.err, HasSubstr("writable"));
  }
  expect_claude_undisturbed();

  remount(0);
  succeed({"start"});
  EXPECT_EQ(settled(kept)["status"], "done");
  EXPECT_EQ(query({"list"}).size(), 1);
}

using Faults = WithFakeClient;

TEST_F(Faults, AStateThatAnotherMachineIsUsingIsRefusedAndOneThatItHasLeftIsTakenOver) {
  const auto kept = add("shop", "finish", {"--todo"});
  succeed({"stop"});
  const std::string own_record = contents(home.paths().host());
  os::write_file(home.paths().host(), "another-boot desk\n");
  {
    // As a broker elsewhere looks from here: its lock is held, and its socket leads nowhere.
    const os::Fd lock = os::try_lock_as_process(home.paths().broker_lock());
    for (const Words& words :
         {Words{"list"}, Words{"add", "finish"}, Words{"restart"}, Words{"stop"}}) {
      const os::Finished finished = cmdq(words);
      EXPECT_EQ(finished.code, 1);
      EXPECT_THAT(finished.err, HasSubstr("belongs to the machine desk"));
    }
  }
  EXPECT_EQ(query({"list", "--all"}).size(), 1);
  EXPECT_EQ(show(kept)["status"], "todo");
  EXPECT_EQ(contents(home.paths().host()), own_record);
}

TEST_F(Faults, AProjectThatVanishesUnderARunIsNotDoneAndHoldsUpNoOther) {
  const auto doomed = add("shop", "begin; await go; say ok; succeed", {"--check", "true"});
  await_status(doomed, "running");
  const auto other = add("blog", "finish");
  fs::remove_all(gate("shop"));
  open_gate("go");

  EXPECT_EQ(settled(other)["status"], "done");
  EXPECT_NE(settled(doomed)["status"], "done");
  EXPECT_THAT(reason(doomed), HasSubstr("directory is gone"));
  home.make_project("shop");
  succeed({"retry", doomed});
  EXPECT_EQ(settled(doomed)["status"], "done");
}

using JumpingClock = WithJumpingClock<WithFakeClient>;

TEST_F(JumpingClock, ForwardStartsWhatHasComeDueAndTimesOutNoRun) {
  const auto running = add("shop", "begin; await go; say ok; succeed");
  const auto scheduled = add("blog", "finish", {"--at", "+20h"});
  await_status(running, "running");
  jump_to("+2d");
  succeed({"start"});
  open_gate("go");

  await_status(scheduled, "done");
  EXPECT_EQ(settled(running)["status"], "done");
  EXPECT_EQ(show(running)["runs"], 1);
}

TEST_F(JumpingClock, BackRepeatsNothingAndStretchesNoPause) {
  const json before = settled(add("shop", "finish"));
  const auto crashing = add("shop", "begin; say ok; await go; ((run > 1)) || kill -9 $$; succeed");
  await_status(crashing, "running");
  succeed({"pause"});
  open_gate("go");
  await_status(crashing, "interrupted");
  jump_to("-2d");
  succeed({"unpause"});

  const json after = await_status(crashing, "done");
  EXPECT_LT(parse_time(after["finished_at"]), parse_time(before["finished_at"]));
  EXPECT_EQ(show(before["id"].dump())["runs"], 1);
}

// Two users that need no entry in /etc/passwd, and a home that anybody may look into.
class TwoUsers : public WithFakeClient {
 protected:
  static constexpr uid_t owner = 60001;
  static constexpr uid_t stranger = 60002;

  void SetUp() override {
    if (::geteuid() != 0) {
      GTEST_SKIP() << "only root can become other users";
    }
    install_copies();
    fs::remove(gate("bin/claude"));
    fs::copy(CMDQ_TESTS_DIR "/e2e/fake-claude", gate("bin/claude"));
    home.make_project("shop");
    os::run({.argv = {"/bin/chown", "-R", std::to_string(owner), home.root()}});
    os::run({.argv = {"/bin/chmod", "-R", "a+rX", home.root()}});
  }

  os::Finished cmdq_as(uid_t user, const Words& words) {
    os::Command command = home.command(words);
    const std::string id = std::to_string(user);
    command.argv.insert(command.argv.begin(),
                        {"/usr/bin/setpriv", "--reuid", id, "--regid", id, "--clear-groups",
                         "/bin/sh", "-c", "umask 0; exec \"$@\"", "sh"});
    return os::run(command);
  }

  static bool can(uid_t user, const std::function<os::Fd()>& open) {
    const pid_t child = ::fork();
    if (child == 0) {
      try {
        ::_exit(::setgid(user) == 0 && ::setuid(user) == 0 && open() ? 0 : 1);
      } catch (const std::system_error&) {
        ::_exit(1);
      }
    }
    return os::wait_for_exit(child) == 0;
  }
};

TEST_F(TwoUsers, AnOrdinaryUserRunsTasksAndAnotherReachesNothingOfTheirs) {
  EXPECT_EQ(cmdq_as(owner, {"add", "-C", gate("shop"), "finish $UID"}).code, 0);
  EXPECT_EQ(cmdq_as(owner, {"wait"}).code, 0);
  EXPECT_THAT(cmdq_as(owner, {"result", "1"}).out, HasSubstr(std::to_string(owner)));

  const os::Paths paths = home.paths();
  for (const uid_t user : {owner, stranger}) {
    EXPECT_EQ(can(user, [&] { return os::open_file(paths.store(), O_RDONLY); }), user == owner);
    EXPECT_EQ(can(user, [&] { return os::open_file(paths.board(), O_RDONLY); }), user == owner);
    EXPECT_EQ(can(user, [&] { return os::connect_to(paths.socket()); }), user == owner);
    EXPECT_EQ(cmdq_as(user, {"list"}).code, user == owner ? 0 : 1);
  }
}

}  // namespace
}  // namespace cmdq::test
