#include <csignal>

#include "core/store/store.hpp"
#include "tests/e2e/terminals.hpp"

namespace cmdq::test {
namespace {

using ::testing::ElementsAre;
using ::testing::SizeIs;

constexpr const char* program = CMDQ_BUILD_DIR "/bin/cmdq";

class LiveLimits : public WithTerminals {
 protected:
  void SetUp() override {
    WithTerminals::SetUp();
    set("limits.continuation_prompt", "Go on now");
  }

  void limit(const Words& prompts, const std::string& window, int seconds) {
    json routes;
    for (const std::string& prompt : prompts) {
      routes[prompt] = {{{"limit", window}, {"reset_in", seconds}}, {{"text", "fine"}}};
    }
    script(routes.dump());
  }

  // As if each reset had come this long ago.
  void skip_ahead(Seconds past_reset) {
    store::Store store(home.paths());
    auto transaction = store.write();
    for (Terminal& terminal : store.terminals()) {
      terminal.resets_at =
          std::chrono::floor<Millis>(std::chrono::system_clock::now()) - past_reset;
      store.save(terminal);
    }
    transaction.commit();
    succeed({"start"});
  }
};

TEST_F(LiveLimits, ATerminalClosedAtADistantLimitComesBackInItsSessionAndMode) {
  limit({"the task", "a chat"}, "seven_day", 200'000);
  const auto id = add("shop", "the task", {"--todo", "--permission-mode", "plan"});
  const json first = open({"#" + id});
  const json second = open({"-C", gate("blog"), "a chat", "--permission-mode", "manual"});
  const json waiting = await_terminal(first["id"], "waiting_limit");
  await_terminal(second["id"], "waiting_limit");
  EXPECT_EQ(processes_on(first["session_id"]), 0);
  EXPECT_THAT(succeed({"term", "list"}), HasSubstr("Waiting for reset · resumes "));
  EXPECT_THAT(notices("limit"), SizeIs(2));
  EXPECT_EQ(show(id)["status"], "waiting_limit");
  EXPECT_EQ(show(id)["not_before"], waiting["resets_at"]);

  skip_ahead(Seconds(10));
  EXPECT_EQ(await_status(id, "done")["runs"], 0);
  eventually("both continuations", [&] { return std::ranges::count(prompts(), "Go on now") == 2; });
  for (const auto& [terminal, mode] : {std::pair(first, "plan"), std::pair(second, "default")}) {
    const json back = await_terminal(terminal["id"], "idle");
    EXPECT_EQ(back["session_id"], terminal["session_id"]);
    EXPECT_THAT(command_line_of(back["pid"]), HasSubstr(std::string("--permission-mode ") + mode));
    EXPECT_EQ(std::ranges::count(turns(), terminal["session_id"],
                                 [](const json& turn) { return turn["session"]; }),
              2);
  }
  EXPECT_THAT(notices("resumed"), ElementsAre(HasSubstr("2 sessions resumed")));
}

TEST_F(LiveLimits, AClientThatShowsItsMenuForANearResetIsReopenedAndThenSendsWhatWasHeld) {
  os::write_file(home.make_project(".claude") / "settings.json",
                 R"({"autoContinueAtUsageLimit": false})");
  set("limits.resume_buffer_secs", "0");
  script(
      json{{"work",
            {{{"wait_for", gate("go")}, {"limit", "five_hour"}, {"reset_in", 6}}, json::object()}}}
          .dump());
  const json terminal = open({"-C", gate("shop"), "work"});
  await_prompt("work");
  succeed({"tell", "shop", "and then this"});
  open_gate("go");
  EXPECT_EQ(await_prompt("and then this")["session"], terminal["session_id"]);
  EXPECT_THAT(prompts(), ElementsAre("work", "Go on now", "and then this"));
  EXPECT_FALSE(is_alive(terminal["pid"]));
}

TEST_F(LiveLimits, WhatThePersonDidDuringTheLastTurnSurvivesTheClosing) {
  script(json{{"work", {{{"wait_for", gate("go")}, {"limit", "seven_day"}, {"reset_in", 200'000}}}}}
             .dump());
  open_window({program, "term", "open", "work", "--permission-mode", "acceptEdits"}, "shop");
  await_prompt("work");
  succeed({"tell", "shop", "pushed"});
  succeed({"held", "now", "shop", "1"});
  see("Prompt from the cmdq plugin");
  press("BTab");
  see("plan mode on");
  open_gate("go");
  await_terminal("t1", "waiting_limit");
  succeed({"tell", "shop", "told meanwhile"});

  script("{}");
  skip_ahead(Seconds(10));
  EXPECT_THAT(await_prompt("told meanwhile").dump(), HasSubstr("pushed"));
  EXPECT_THAT(command_line_of(await_terminal("t1", "idle")["pid"]),
              HasSubstr("--permission-mode plan"));
}

TEST_F(LiveLimits, UnsentTextIsBackInThePromptBoxOnceAndIsNeverSent) {
  script(json{{"work", {{{"wait_for", gate("go")}, {"limit", "seven_day"}, {"reset_in", 200'000}}}}}
             .dump());
  open_window({program, "term", "open", "work"}, "shop");
  await_prompt("work");
  paste("반쯤 쓴 thought\nand its second line");
  see("and its second line");
  open_gate("go");
  await_terminal("t1", "waiting_limit");

  script(R"({"Go on now": [{"text": "carried on"}]})");
  skip_ahead(Seconds(10));
  await_prompt("Go on now");
  await_terminal("t1", "idle");
  open_window({program, "term", "open", "t1"}, "shop");
  see("and its second line");
  EXPECT_THAT(prompts(), ElementsAre("work", "Go on now"));
  press("Enter");
  await_prompt("thought");
  EXPECT_EQ(prompts().back(), "반쯤 쓴 thought\nand its second line");
}

TEST_F(LiveLimits, UnsentTextIsThereForAPersonWhoOpensTheTerminalBeforeTheReset) {
  script(json{{"work", {{{"wait_for", gate("go")}, {"limit", "seven_day"}, {"reset_in", 200'000}}}}}
             .dump());
  open_window({program, "term", "open", "work"}, "shop");
  await_prompt("work");
  paste("half a thought");
  see("half a thought");
  open_gate("go");
  await_terminal("t1", "waiting_limit");
  eventually("the window to close", [&] { return tmux({"has-session"}).code != 0; });
  open_window({program, "term", "open", "t1"}, "shop");
  see("half a thought");
}

TEST_F(LiveLimits, OneWhosePromptBoxHoldsALongPasteStaysOpenAndIsContinuedInPlace) {
  script(json{{"work", {{{"wait_for", gate("go")}, {"limit", "seven_day"}, {"reset_in", 200'000}}}}}
             .dump());
  open_window({program, "term", "open", "work"}, "shop");
  await_prompt("work");
  const json process = await_terminal("t1", "working")["pid"];
  paste("one\ntwo\nthree\nfour\nthe fifth line");
  see("[Pasted text #1");
  open_gate("go");
  await_terminal("t1", "limited");
  eventually("cmdq to dismiss the menu", [&] {
    const Terminal terminal = store::Store(home.paths()).terminals().at(0);
    return !terminal.must_close && terminal.phase == Phase::idle;
  });

  script("{}");
  skip_ahead(clients_turn);
  await_prompt("Go on now");
  EXPECT_EQ(await_terminal("t1", "idle")["pid"], process);
  press("Enter");
  await_prompt("the fifth line");
}

TEST_F(LiveLimits, APersonWhoCancelsTheClientsWaitIsNotContinuedForThatReset) {
  script(R"({"work": [{"limit": "five_hour", "reset_in": 3600}]})");
  open_window({program, "term", "open", "work"}, "shop");
  await_terminal("t1", "limited");
  see("esc to cancel");
  press("Escape");
  EXPECT_EQ(await_terminal("t1", "idle")["resets_at"], nullptr);

  // As if the plugin had not been heard. The transcript still says no.
  eventually("the client to write that down", [&] {
    return std::ranges::any_of(
        std::filesystem::recursive_directory_iterator(gate(".claude/projects")),
        [](const auto& file) {
          return file.is_regular_file() && text::contains(contents(file), "continue cancelled");
        });
  });
  skip_ahead(clients_turn);
  const json terminal = await_terminal("t1", "idle");
  EXPECT_EQ(terminal["resets_at"], nullptr);
  EXPECT_THAT(notices("resumed"), SizeIs(0));
  ::kill(terminal["pid"], SIGKILL);
  eventually("it to be gone for good", [&] { return query({"term", "list"}).empty(); });
  EXPECT_THAT(prompts(), ElementsAre("work"));
}

TEST_F(LiveLimits, ParkingTheTaskOfOneThatWasOpenedEarlyDropsItsContinuation) {
  limit({"work"}, "seven_day", 200'000);
  await_terminal(open({"#" + add("shop", "work", {"--todo"})})["id"], "waiting_limit");
  open({"#1"});
  await_terminal("t1", "limited");
  succeed({"park", "1"});
  EXPECT_EQ(await_terminal("t1", "idle")["resets_at"], nullptr);
  succeed({"tell", "shop", "hello"});
  succeed({"held", "send", "shop"});
  await_prompt("hello");
  await_terminal("t1", "idle");
  EXPECT_EQ(show("1")["status"], "todo");
}

TEST_F(LiveLimits, CancelResumeOrCancellingItsTaskPreventsTheReopening) {
  limit({"one", "two"}, "seven_day", 200'000);
  for (const char* prompt : {"one", "two"}) {
    await_terminal(open({"#" + add("shop", prompt, {"--todo"})})["id"], "waiting_limit");
  }
  succeed({"term", "cancel-resume", "#1"});
  EXPECT_EQ(show("1")["status"], "done");
  succeed({"cancel", "2"});
  EXPECT_THAT(query({"term", "list"}), SizeIs(0));
  EXPECT_EQ(show("2")["status"], "cancelled");
  EXPECT_THAT(prompts(), ElementsAre("one", "two"));
}

TEST_F(LiveLimits, ASessionThatContinuesByItselfIsSentNothing) {
  limit({"work"}, "five_hour", 2);
  const json terminal = open({"-C", gate("shop"), "work"});
  await_terminal(terminal["id"], "limited");
  ASSERT_TRUE(os::poll_until(clients_turn, [&] { return turns().size() == 2; }));
  EXPECT_EQ(await_terminal(terminal["id"], "idle")["resets_at"], nullptr);
  EXPECT_TRUE(is_alive(terminal["pid"]));
  EXPECT_THAT(contents(home.request_log()), Not(HasSubstr("Go on now")));
}

TEST_F(LiveLimits, OneThatIsStillIdleTwoMinutesAfterTheResetIsContinuedInPlaceOnce) {
  script(
      R"({"work": [{"limit": "five_hour", "reset_in": 3600}, {"limit": "five_hour", "reset_in": -600}]})");
  const json terminal = open({"-C", gate("shop"), "work"});
  await_terminal(terminal["id"], "limited");
  skip_ahead(clients_turn);
  await_prompt("Go on now");
  EXPECT_EQ(await_terminal(terminal["id"], "idle")["pid"], terminal["pid"]);
  await_notice("needs_input");
  EXPECT_THAT(prompts(), ElementsAre("work", "Go on now"));
}

TEST_F(LiveLimits, OneWhoseProcessDiesWhileItWaitsIsReopenedUnlessThatCannotWork) {
  limit({"work"}, "five_hour", 3600);
  const auto id = add("shop", "work", {"--todo"});
  const json terminal = open({"#" + id});
  await_terminal(terminal["id"], "limited");
  ::kill(terminal["pid"], SIGKILL);
  await_status(id, "waiting_limit");
  std::filesystem::rename(gate("shop"), gate("moved"));
  skip_ahead(Seconds(10));
  EXPECT_THAT(await_status(id, "needs_input")["reason"].get<std::string>(),
              HasSubstr("directory is gone"));
  EXPECT_THAT(notices("failed"), SizeIs(1));
}

TEST_F(LiveLimits, APersonsOwnSessionIsLeftAloneUnlessTheyAskAndThenNeverClosed) {
  script(
      R"({"work": [{"limit": "five_hour", "reset_in": 3600}, {"limit": "five_hour", "reset_in": 3700},
                      {"limit": "seven_day", "reset_in": 200000}, {"text": "fine"}]})");
  succeed({"setup", "--yes"});
  succeed({"start"});  // One that the plugin starts would lack the token.
  open_session("shop");
  type("work");
  const json session = await_state("limited");
  type("/q later");
  see("paused: usage limit");
  EXPECT_THAT(query({"term", "list"}), SizeIs(0));

  set("limits.resume_my_sessions", "true");
  type("again");
  EXPECT_EQ(await_terminal("t1", "limited")["opened_by_cmdq"], false);
  skip_ahead(clients_turn);
  await_prompt("Go on now");
  json terminals;
  eventually("the second limit", [&] {
    terminals = query({"term", "list"});
    return !terminals.empty() && terminals[0]["state"] == "limited";
  });
  succeed({"term", "tend"});
  EXPECT_TRUE(is_alive(session["pid"]));

  tmux({"kill-server"});
  await_terminal(terminals[0]["id"], "waiting_limit");
  skip_ahead(Seconds(10));
  EXPECT_EQ(await_prompt("later")["session"], session["session_id"]);
  EXPECT_THAT(prompts(), ElementsAre("work", "again", "Go on now", "Go on now", "later"));
}

}  // namespace
}  // namespace cmdq::test
