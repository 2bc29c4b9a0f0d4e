#include <csignal>

#include "core/text/text.hpp"
#include "tests/e2e/interactive.hpp"

namespace cmdq::test {
namespace {

using ::testing::ElementsAre;
using ::testing::SizeIs;

class Held : public Interactive {
 protected:
  void SetUp() override {
    succeed({"setup", "--yes"});
    succeed({"stop"});  // None of this needs a broker.
  }

  // Begins a turn whose first answer waits for the gate "go".
  void begin_turn(json steps = json::array({json::object()})) {
    steps[0]["wait_for"] = gate("go");
    script(json{{"begin", steps}}.dump());
    open_session("shop");
    type("begin");
    await_prompt("begin");
  }

  void hold(const std::string& text) {
    const std::size_t before = query({"held"}).size();
    type("/q " + text);
    see("/q: " + std::to_string(before + 1) + " held");
  }

  void await_held(const Words& texts) {
    eventually("these to be held: " + text::join(texts, ", "), [&] {
      Words held;
      for (const json& entry : query({"held"})) {
        held.push_back(entry["text"]);
      }
      return held == texts;
    });
  }

  // The client tries a refused request again.
  Words distinct_prompts() {
    Words all = prompts();
    all.erase(std::ranges::unique(all).begin(), all.end());
    return all;
  }

  // Tab moves the highlight, which is drawn in reverse video.
  void tab_to(const std::string& row, const std::string& label) {
    see(row);
    tmux({"send-keys", "C-x", "Tab"});
    for (std::string drawn; true; press("Tab")) {
      eventually("the highlight to move", [&] {
        for (const std::string& line : text::split(tmux({"capture-pane", "-pe"}).out, '\n')) {
          if (text::contains(line, "7m[ ") && line != drawn) {
            drawn = line;
            return true;
          }
        }
        return false;
      });
      if (text::contains(drawn, row) && text::contains(drawn, "7m[ " + label)) {
        return;
      }
    }
  }
};

TEST_F(Held, ThreePromptsReorderedInTheBandArriveAsThreeLaterTurns) {
  begin_turn({{{"tool", "Bash"}, {"input", {{"command", "ls"}}}}, {{"text", "fine"}}});
  for (const char* text : {"alpha", "clear the cache", "감마", "unwanted"}) {
    hold(text);
  }
  tab_to("2. clear the cache", "↑");
  press("Enter");
  click("2. alpha", "↓");
  see("3. alpha");
  click("4. unwanted", "x");
  await_held({"clear the cache", "감마", "alpha"});

  open_gate("go");
  await_prompt("alpha");
  await_held({});
  EXPECT_THAT(prompts(), ElementsAre("begin", "begin", "clear the cache", "감마", "alpha"));
  EXPECT_THAT(turns()[1].dump(), Not(HasSubstr("alpha")));
  EXPECT_THAT(turns()[3].dump(), Not(HasSubstr("alpha")));
  EXPECT_THAT(contents(home.request_log()), Not(HasSubstr("unwanted")));
  EXPECT_EQ(query({"status"})["broker"]["running"], false);
  eventually("them to count as questions",
             [&] { return query({"history", turns()[0]["session"]}).size() == 4; });
}

TEST_F(Held, APushArrivesInsideTheTurn) {
  begin_turn({{{"tool", "Bash"}, {"input", {{"command", "ls"}}}}, {{"text", "fine"}}});
  hold("afterwards");
  hold("urgent");
  type("/q now 2");
  see("Prompt from the cmdq plugin");
  open_gate("go");
  await_prompt("afterwards");
  ASSERT_THAT(turns(), SizeIs(3));
  const std::string with_result = turns()[1]["news"];
  EXPECT_THAT(with_result, HasSubstr("tool_result"));
  EXPECT_THAT(with_result, HasSubstr("urgent"));
  EXPECT_THAT(with_result, Not(HasSubstr("afterwards")));
}

TEST_F(Held, ALineWithoutQStillJoinsTheTurnAndQGoesAtOnceWhenIdle) {
  begin_turn({{{"tool", "Bash"}, {"input", {{"command", "ls"}}}}, {{"text", "fine"}}});
  type("a plain line");
  see("queued message");
  open_gate("go");
  see("fine");
  type("/q at once");
  await_prompt("at once");
  ASSERT_THAT(turns(), SizeIs(3));
  EXPECT_THAT(turns()[1]["news"].get<std::string>(), HasSubstr("a plain line"));
}

TEST_F(Held, JoinedSendsTheStackAsOnePrompt) {
  json settings = json::parse(contents(gate(".claude/settings.json")));
  settings["pluginConfigs"]["cmdq@cmdq"]["options"]["joined"] = true;
  os::write_file(gate(".claude/settings.json"), settings.dump());
  begin_turn();
  hold("one");
  hold("two");
  open_gate("go");
  await_held({});
  await_prompt("two");
  EXPECT_THAT(prompts(), ElementsAre("begin", "one\n\ntwo"));
}

TEST_F(Held, ALimitLosesNoneAndHoldsWhatComesLater) {
  begin_turn({{{"limit", "five_hour"}, {"reset_in", 3600}}, {{"text", "fine"}}});
  hold("one");
  hold("two");
  open_gate("go");
  see("paused: usage limit, resets");
  type("/q clear");
  await_held({});
  hold("three");
  hold("four");
  see("paused: usage limit, resets");
  EXPECT_THAT(prompts(), ElementsAre("begin"));
  click("/q: 2 held", "send");
  await_prompt("four");
  EXPECT_THAT(prompts(), ElementsAre("begin", "three", "four"));
}

TEST_F(Held, EscAndAnErrorKeepTheStackUntilATurnIsAnswered) {
  begin_turn();
  hold("one");
  hold("two");
  press("Escape");
  see("paused: the turn was interrupted");
  await_held({"one", "two"});
  press("C-u");  // Esc has put the prompt back into the box.
  script(R"({"one": [{"status": 400, "text": "no good"}]})");
  type("/q send");
  see("paused: the turn ended in an error");
  await_held({"two"});
  script("{}");
  type("carry on");
  await_prompt("two");
  EXPECT_THAT(distinct_prompts(), ElementsAre("begin", "one", "carry on", "two"));
}

TEST_F(Held, ASubagentsTurnReleasesNothing) {
  const json agent{{"description", "look"},
                   {"prompt", "a side job"},
                   {"subagent_type", "general-purpose"},
                   {"run_in_background", true}};
  script(json{{"a side job", {{{"wait_for", gate("side")}, {"text", "side is done"}}}},
              {"begin",
               {{{"tool", "Agent"}, {"input", agent}}, {{"wait_for", gate("go")}}, json::object()}}}
             .dump());
  open_session("shop");
  type("begin");
  await_prompt("a side job");
  hold("later");
  open_gate("side");
  eventually("the subagent to end", [&] {
    const auto found =
        os::run({.argv = {"/bin/grep", "-rq", "side is done", gate(".claude/projects")}});
    return found.code == 0;
  });
  type("/q status");
  see("1 prompt held, to go a turn each; waiting for this turn to end.");
  EXPECT_EQ(query({"held"})[0]["state"], "waiting");
  open_gate("go");
  await_held({});
}

TEST_F(Held, EditingKeepsEveryLineInPlaceAndInThePromptBox) {
  begin_turn();
  std::string lines;
  for (int number = 1; number <= 40; ++number) {
    lines += "line " + std::to_string(number) + '\n';
  }
  lines += "last";
  succeed({"tell", "shop", lines});
  tab_to("1. (told) line 1 (+40 lines)", "edit");
  press("Enter");
  see("⏎ save");
  press("End");
  tmux({"send-keys", "-l", "!"});
  see("last!");
  press("Enter");
  await_held({lines + '!'});
  press("Escape");
  eventually("the band to give the keys back",
             [&] { return !text::contains(tmux({"capture-pane", "-pe"}).out, "7m[ "); });

  type("/q edit 7");
  see("there is no row 7. These are held:");
  type("/q edit 1");
  await_held({});
  see("last!");
  press("Enter");
  await_held({lines + '!'});
}

TEST_F(Held, TheStackFollowsClearOutlivesACrashAndCanBecomeTasks) {
  begin_turn({{{"status", 400}, {"text", "no good"}}});
  hold("one");
  hold("two");
  open_gate("go");
  see("paused");
  const json first_session = query({"held"})[0]["session_id"];
  type("/clear");
  eventually("the stack to follow",
             [&] { return query({"held"})[0]["session_id"] != first_session; });
  await_held({"one", "two"});
  script(R"({"anew": [{"status": 400, "text": "still no good"}]})");
  type("anew");
  see("still no good");
  const json session = await_state("idle");
  eventually("the transcript",
             [&] { return text::contains(cmdq({"history", session["session_id"]}).out, "anew"); });

  ::kill(session["pid"], SIGKILL);
  await_state("ended");
  EXPECT_THAT(succeed({"held", "list", "shop"}),
              HasSubstr("(the session is not open)\n  1. one\n  2. two"));
  open_session("shop", {"--resume", session["session_id"]});
  see("/q: 2 held, paused");
  type("/exit");
  await_state("ended");

  EXPECT_THAT(query({"held", "queue", "shop"}), SizeIs(2));
  await_held({});
  script("{}");
  succeed({"start"});
  EXPECT_EQ(settled("2")["status"], "done");
  EXPECT_THAT(distinct_prompts(), ElementsAre("begin", "anew", "one", "two"));
  EXPECT_EQ(turns().back()["session"], session["session_id"]);
}

TEST_F(Held, AHeldCommandRunsOnlyIfThePersonTypedIt) {
  begin_turn();
  hold("/rename typed by hand");
  succeed({"tell", "shop", "/rename told"});
  hold("/no-such-command here");
  open_gate("go");
  await_prompt("/no-such-command here");
  EXPECT_THAT(prompts(), ElementsAre("begin", "\u200b/rename told", "\u200b/no-such-command here"));
  eventually("the new name", [&] { return await_state("idle")["title"] == "typed by hand"; });
}

TEST_F(Held, WhatIsToldStaysAMessageAndLeavesTheDraftAlone) {
  open_session("shop");
  paste("my draft");
  see("my draft");
  const std::string long_text(100'000, 'x');
  for (const std::string& message : Words{"!touch ran", "ends in \\", "a\x1b[201~\rb", long_text}) {
    succeed({"tell", "SHOP", "-"}, message);
  }
  await_prompt("xxxx");
  EXPECT_THAT(prompts(), ElementsAre("!touch ran", "ends in \\", "a␛[201~␍b", long_text));
  EXPECT_FALSE(std::filesystem::exists(gate("shop/ran")));
  see("my draft");
}

TEST_F(Held, AMessageWaitsWhileADialogOrMenuIsOpenAndAnswersNeither) {
  script(
      R"({"ask": [{"tool": "Bash", "input": {"command": "touch approved"}}, {"text": "fine"}]})");
  open_session("shop");
  type("/model");
  see("Select model");
  EXPECT_EQ(query({"tell", "shop", "ask"})["status"], "held");
  EXPECT_THAT(screen(), HasSubstr("Select model"));
  EXPECT_THAT(turns(), SizeIs(0));
  press("Escape");

  see("Do you want to proceed?");
  succeed({"tell", "shop", "1"});
  succeed({"held", "now", "shop", "1"});
  EXPECT_EQ(query({"tell", "shop", "yes"})["reason"], "waiting for the dialog to close");
  EXPECT_THAT(screen(), HasSubstr("Do you want to proceed?"));
  EXPECT_FALSE(std::filesystem::exists(gate("shop/approved")));
  press("Enter");
  await_prompt("yes");
}

TEST_F(Held, AnAgentsMessageIsAProposalUntilThePersonApprovesIt) {
  const std::string program = CMDQ_BUILD_DIR "/bin/cmdq";
  const std::string line = program + " tell shop 'from an agent'; " + program + " held approve 1";
  script(json{
      {"pass it on", {{{"tool", "Bash"}, {"input", {{"command", line}}}}, {{"text", "passed on"}}}}}
             .dump());
  open_session("shop", {"--allowedTools", "Bash"});
  type("pass it on");
  see("passed on");
  EXPECT_THAT(turns().at(1)["news"].get<std::string>(), HasSubstr("only a person can do that"));
  EXPECT_THAT(query({"held"}), SizeIs(0));
  EXPECT_EQ(query({"held", "proposals"})[0]["text"], "from an agent");
  EXPECT_THAT(turns().at(0)["news"].get<std::string>(), HasSubstr("cmdq:tell"));

  succeed({"held", "approve", "1"});
  await_prompt("from an agent");
  expect_refusal({"held", "approve", "1"}, 2, "None is waiting");
}

TEST_F(Held, AnAmbiguousOrUnknownNameGetsTheChoices) {
  send_event("11111111-0000-4000-8000-000000000000", "a/shop", "SessionStart");
  send_event("22222222-0000-4000-8000-000000000000", "b/shop", "UserPromptSubmit");
  EXPECT_EQ(query({"tell"})[0]["name"], "shop");
  for (const char* name : {"shop", "blog"}) {
    expect_refusal({"tell", name, "hello"}, 2, "11111111  ~/a/shop");
    expect_refusal({"tell", name, "hello"}, 2, "22222222  ~/b/shop");
  }
  EXPECT_EQ(query({"tell", "2222", "hello"})["path"], gate("b/shop"));
  expect_refusal({"held", "rm", "2222", "3"}, 2, "1. (told) hello");
  expect_refusal({"tell", "2222", " "}, 2, "empty");
}

}  // namespace
}  // namespace cmdq::test
