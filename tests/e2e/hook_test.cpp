#include <fcntl.h>

#include <csignal>

#include "core/os/socket.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

class Hook : public WithFakeClient {
 protected:
  void expect_harmless(const std::string& payload) {
    for (const char* mode : {"statusline", "event"}) {
      const os::Finished finished = hook({mode}, payload);
      EXPECT_EQ(finished.code, 0) << payload.substr(0, 40);
      EXPECT_EQ(finished.err, "");
    }
  }

  std::string line =
      R"({"session_id": "s", "cwd": "/", "hook_event_name": "Stop", "model": {"display_name": "Opus"},
                         "context_window": {"used_percentage": 31}, "rate_limits": {"five_hour": {"used_percentage": 42}}})";
};

TEST_F(Hook, ExitsZeroWhateverArrives) {
  for (const std::string& payload :
       Words{"", "{", "null", "[1]", "\xFF\xFE", R"({"session_id": 7, "cwd": {}, "new": [[]]})",
             std::string(std::size_t{16} << 20U, '['), std::string(std::size_t{17} << 20U, ' ')}) {
    expect_harmless(payload);
  }
  EXPECT_EQ(query({"sessions", "--all"}), json::array());
}

TEST_F(Hook, WorksWithADamagedBoardAndDrawsWithNone) {
  expect_harmless(line);
  const std::size_t size = contents(home.paths().board()).size();
  for (const std::string& damage :
       Words{"", "short", std::string(size, '\xFF'), std::string(size, 'x')}) {
    os::write_file(home.paths().board(), damage);
    EXPECT_EQ(query({"sessions", "--all"}), json::array());
    expect_harmless(line);
    EXPECT_EQ(query({"sessions", "--live"}).at(0)["context_percent"], 31);
  }
  const std::string state = std::exchange(home.environment()["CMDQ_HOME"], "/dev/null/unwritable");
  expect_harmless(line);
  EXPECT_EQ(hook({"statusline"}, line).out, "Opus · ctx 31% · 5h 42%\n");
  home.environment()["CMDQ_HOME"] = state;
}

TEST_F(Hook, TheUsersOwnLineIsShownExactlyAsItWas) {
  EXPECT_EQ(hook({"statusline", "--then", "cat; printf '\\033[1m\\n\\n'"}, line).out,
            line + "\x1b[1m\n\n");
  EXPECT_EQ(hook({"statusline", "--segment", "--then", "echo mine"}, line).out, "mine · 5h 42%\n");
  const os::Finished failing = hook({"statusline", "--then", "echo half; exit 3"}, line);
  EXPECT_EQ(failing.out, "");
  EXPECT_EQ(failing.code, 0);
}

TEST_F(Hook, UsageIsRecordedBeforeASlowOwnLineAndNoChildIsLeft) {
  const os::Fd input = os::file_holding(line);
  const os::Fd nothing = os::open_file("/dev/null", O_WRONLY);
  os::Command command =
      home.command({"hook", "statusline", "--then", "sleep 300 & echo $! > ~/slow; wait"});
  command.fds = {input.get(), nothing.get(), nothing.get()};
  const pid_t call = os::spawn(command);
  const pid_t slow = await_pid("slow");
  ::kill(call, SIGTERM);
  EXPECT_EQ(os::wait_for_exit(call), 0);
  EXPECT_FALSE(is_alive(slow));
  EXPECT_EQ(query({"status"})["accounts"][0]["five_hour"]["used_percent"], 42);
}

TEST_F(Hook, RingsOnlyForWhatTheBrokerActsOn) {
  home.paths().create_state_directories();
  const os::Fd listener = os::listen_on(home.paths().socket());
  const auto rang = [&] { return static_cast<bool>(os::accept_from(listener.get())); };
  for (const char* event :
       {"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"}) {
    send_event("s", "shop", event);
  }
  hook({"statusline"}, line);
  EXPECT_FALSE(rang());

  const std::string full =
      R"({"session_id": "s", "rate_limits": {"five_hour": {"used_percentage": 100}}})";
  hook({"statusline"}, full);
  EXPECT_TRUE(rang());
  hook({"statusline"}, full);
  EXPECT_FALSE(rang());
}

TEST_F(Hook, TheEndOfATurnReleasesTheTaskThatWaitedForIt) {
  send_event("s", "shop", "UserPromptSubmit");
  const auto id = add("shop", "finish");
  succeed({"start"});
  EXPECT_EQ(show(id)["runs"], 0);
  EXPECT_THAT(hook({"statusline"}, "{}").out, HasSubstr("1 queued"));
  succeed(
      {"hook", "event"},
      json{{"session_id", "s"}, {"cwd", gate("shop")}, {"hook_event_name", "Interrupt"}}.dump());
  EXPECT_EQ(settled(id)["status"], "done");
}

TEST_F(Hook, TheClientsSessionFileSettlesAnIdlenessThatNoHookReported) {
  send_event("s", "shop", "UserPromptSubmit");
  os::write_file(home.make_project(".claude/sessions") / (std::to_string(::getpid()) + ".json"),
                 R"({"sessionId": "s", "status": "shell"})");
  EXPECT_EQ(settled(add("shop", "finish"))["status"], "done");
  EXPECT_EQ(query({"sessions", "--live"}).at(0)["state"], "idle");
}

TEST_F(Hook, ABrokerStartedByASlashCommandLacksThatProjectsEnvironment) {
  os::write_file(home.make_project("shop/.claude") / "settings.local.json",
                 R"({"env": {"ANTHROPIC_CUSTOM_HEADERS": "shops-own"}})");
  const auto slash = [&](const char* name, const char* arguments) {
    return hook({"event"}, json{{"session_id", "s"},
                                {"cwd", gate("shop")},
                                {"hook_event_name", "UserPromptExpansion"},
                                {"command_name", name},
                                {"command_args", arguments}}
                               .dump())
        .out;
  };
  home.environment()["ANTHROPIC_CUSTOM_HEADERS"] = "shops-own";
  EXPECT_THAT(slash("cmdq:add", "finish"), HasSubstr("Queued #1"));
  EXPECT_THAT(slash("cmdq:list", "--status 'needs you'"), HasSubstr("No task matches"));
  home.environment().erase("ANTHROPIC_CUSTOM_HEADERS");
  EXPECT_EQ(settled(add("blog", "finish headers=$ANTHROPIC_CUSTOM_HEADERS"))["response"],
            "headers=");
}

TEST_F(Hook, InsideARunItDoesNothing) {
  home.environment()["CMDQ_RUN"] = "1";
  const json typed{{"session_id", "s"},
                   {"cwd", home.root()},
                   {"hook_event_name", "UserPromptExpansion"},
                   {"command_name", "cmdq:add"},
                   {"command_args", "more"}};
  EXPECT_EQ(hook({"event"}, typed.dump()).out, "");
  home.environment().erase("CMDQ_RUN");
  EXPECT_EQ(query({"sessions", "--all"}), json::array());
}

TEST_F(Hook, AWorkingSessionIsStillKnownAfterMoreShortOnesThanTheBoardHolds) {
  send_event("long", "app", "PreToolUse");
  for (int number = 0; number < 130; ++number) {
    for (const char* event : {"SessionStart", "SessionEnd"}) {
      send_event("short" + std::to_string(number), "elsewhere", event);
    }
  }
  const auto waiting = add("app", "finish");
  EXPECT_EQ(settled(add("elsewhere", "finish"))["status"], "done");
  EXPECT_EQ(show(waiting)["runs"], 0);
  send_event("long", "app", "Stop");
  await_status(waiting, "done");
}

TEST_F(Hook, TextThatIsCutInsideAnEmojiLosesNeitherAnEventNorAResult) {
  hook(
      {"event"},
      R"({"session_id": "s", "cwd": "/", "hook_event_name": "UserPromptSubmit", "prompt": "\ud83d"})");
  EXPECT_EQ(query({"sessions", "--live"}).at(0)["state"], "working");

  const auto id = add("shop", R"(finish 'cut \ud83d')");
  const json task = settled(id);
  EXPECT_EQ(task["status"], "done");
  EXPECT_EQ(task["response"], "cut �");
  EXPECT_THAT(succeed({"logs", id}), HasSubstr("cut �"));
  EXPECT_EQ(query({"logs", id, "--raw"}).back()["structured_output"]["reply"], "cut �");
}

}  // namespace
}  // namespace cmdq::test
