#include "tests/e2e/interactive.hpp"

#include <csignal>

#include "core/text/text.hpp"
#include "tests/git_project.hpp"

namespace cmdq::test {
namespace {

TEST_F(Interactive, AfterSetupASessionShowsTheLineReportsItselfAndQueuesForFree) {
  script(json{{"think hard", {{{"wait_for", gate("answer")}, {"text", "thought it through"}}}}}
             .dump());
  succeed({"setup", "--yes"});
  succeed({"pause"});
  open_session("shop");
  see("Sonnet");

  type("think hard");
  const json session = await_state("working");
  EXPECT_EQ(session["path"], gate("shop"));
  EXPECT_EQ(session["tmux_pane"], "%0");
  open_gate("answer");
  await_state("idle");
  see("5h 25% (2h) · 7d 10% (3d)");
  const json account = query({"status"})["accounts"][0];
  EXPECT_EQ(account["five_hour"]["used_percent"], 25);
  EXPECT_EQ(account["seven_day"]["used_percent"], 10);
  EXPECT_TRUE(query({"sessions", "--live"})[0]["context_percent"].is_number());

  const std::size_t requests_before = requests().size();
  type("/cmdq:add it's \"$(x)\"");
  see("Queued #1");
  see("1 queued");
  EXPECT_EQ(show("1")["prompt"], "it's \"$(x)\"");
  EXPECT_EQ(show("1")["path"], gate("shop"));
  type("/cmdq:list --all");
  see("PROJECT");
  type("/exit");
  await_state("ended");
  EXPECT_EQ(query({"sessions", "--live"}), json::array());
  EXPECT_EQ(requests().size(), requests_before);
}

TEST_F(Interactive, ThePlanSkillsOwnCommandProposesABatch) {
  make_repository(gate("shop"));
  const std::string skill = contents(CMDQ_TESTS_DIR "/../plugin-manifest/skills/plan/SKILL.md");
  const std::size_t start = skill.find("import -");
  const std::string command = "cmdq " + skill.substr(start, skill.find("```", start) - start);
  script(json{{"Split the work",
               {{{"tool", "Bash"}, {"input", {{"command", CMDQ_BUILD_DIR "/bin/" + command}}}},
                {{"text", "Proposed two"}}}}}
             .dump());
  succeed({"setup", "--yes"});
  open_session("shop");
  see("Sonnet");
  type("/cmdq:plan");
  see("Do you want to proceed");
  eventually("the dialog to take the key", [&] {
    press("Enter");
    return text::contains(screen(), "Proposed two");
  });
  const json batch = query({"list", "--tag", "short-name"});
  ASSERT_EQ(batch.size(), 2);
  EXPECT_EQ(batch[1]["status"], "todo");
  EXPECT_EQ(batch[1]["after"], json::array({1}));
}

TEST_F(Interactive, ATaskWaitsForATurnInItsPathUntilThatSessionCrashes) {
  script(R"({"ask me": [{"tool": "Bash", "input": {"command": "perl -e 1"}}]})");
  succeed({"setup", "--yes"});
  open_session("shop");
  see("Sonnet");
  type("ask me");
  const pid_t client = await_state("needs_input")["pid"];
  const auto id = add("shop", "task");
  EXPECT_EQ(settled(add("blog", "elsewhere"))["status"], "done");
  EXPECT_THAT(reason(id), HasSubstr("your own Claude session"));
  EXPECT_EQ(query({"sessions", "--live"}).size(), 1);  // A run is no session of the user's.

  ::kill(client, SIGKILL);
  EXPECT_EQ(settled(id)["status"], "done");
  EXPECT_EQ(query({"sessions", "--live"}), json::array());
}

TEST_F(Interactive, SessionTasksWaitForTheOpenTerminalThenRunInOrderInItsDirectory) {
  script(R"({"remember this": [{"text": "I have noted it"}]})");
  succeed({"setup", "--yes"});
  open_session("shop");
  see("Sonnet");
  type("remember this");
  see("I have noted it");
  const json session = await_state("idle");
  const std::string holder = "claude (process " + session["pid"].dump() + ", tmux pane %0)";

  os::Finished added;
  eventually("the transcript",
             [&] { return (added = cmdq({"resume", session["session_id"]})).code == 0; });
  EXPECT_THAT(added.err, HasSubstr(holder));
  succeed({"add", "and then this", "--session-id", session["session_id"]});
  EXPECT_EQ(settled(add("shop", "in a session of its own"))["status"], "done");
  EXPECT_EQ(show("1")["reason"], "its session is open in " + holder);
  expect_refusal({"run", "1"}, 1, holder);

  type("/exit");
  EXPECT_EQ(settled("2")["status"], "done");
  EXPECT_EQ(show("2")["path"], gate("shop"));
  EXPECT_EQ(requests().back()["session"], session["session_id"]);
  EXPECT_THAT(
      requests().back()["user_texts"].dump(),
      ::testing::ContainsRegex("remember this.*Continue where you left off.*and then this"));
}

TEST_F(Interactive, ASessionIsListedWithItsBadgeAndItsHistoryHasOnlyWhatWasTyped) {
  script(json{{"first",
               {{{"wait_for", gate("go")}, {"tool", "Bash"}, {"input", {{"command", "ls"}}}},
                {{"text", "both answered"}},
                {{"text", "a summary"}}}}}
             .dump());
  succeed({"setup", "--yes"});
  open_session("shop");
  see("Sonnet");
  type("first question");
  const std::string id = await_state("working")["session_id"];
  type("typed in mid-turn");
  see("queued message");
  open_gate("go");
  see("both answered");
  type("/rename My title");
  see("Session renamed");
  type("/compact");
  see("Compacted");
  EXPECT_THAT(succeed({"sessions", "-C", gate("shop")}), HasSubstr("Interactive  In use"));
  type("/exit");

  const json session = await_state("ended");
  EXPECT_EQ(session["title"], "My title");
  EXPECT_EQ(session["interactive"], true);
  EXPECT_EQ(session["context_percent"], nullptr);
  const json history = query({"history", id});
  ASSERT_EQ(history.size(), 2) << history;
  EXPECT_EQ(history[0]["question"], "first question");
  EXPECT_EQ(history[1]["question"], "typed in mid-turn");
  EXPECT_EQ(history[1]["reply"], "both answered");
}

TEST_F(Interactive, ALimitInASessionHoldsTheQueueBeforeAnyLaunch) {
  script(R"({"one more": [{"limit": "five_hour", "reset_in": 3600}]})");
  os::write_file(home.make_project(".claude") / "settings.json",
                 R"({"statusLine": {"type": "command", "command": "echo 'my own line'"}})");
  succeed({"setup", "--yes", "--segment"});
  open_session("shop");
  see("my own line");
  type("one more");
  await_state("limited");
  see("my own line · 5h 100%");
  const auto id = add("blog", "task");
  succeed({"start"});
  EXPECT_EQ(show(id)["reason"], "5-hour limit");
  EXPECT_EQ(show(id)["runs"], 0);
}

}  // namespace
}  // namespace cmdq::test
