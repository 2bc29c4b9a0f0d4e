#include "tests/e2e/cards.hpp"

namespace cmdq::test {
namespace {

// With the real interactive client.
using Inbox = WithCards;
namespace fs = std::filesystem;

TEST_F(Inbox, APermissionIsAllowedAndTheNextDeniedWithAReason) {
  script(
      R"({"go": [{"tool": "Bash", "input": {"command": "touch yes"}}, {"tool": "Bash", "input": {"command": "touch no"}}, {"text": "over"}]})");
  open_session("shop");
  type("go");
  const std::string first = await_card("permission", "Bash: touch yes");
  see("Do you want to proceed?");
  succeed({"answer", first, "--allow"});
  succeed({"answer", await_card("permission", "touch no"), "--deny", "--text", "not that one"});
  see("over");
  await_news("not that one");
  EXPECT_TRUE(fs::exists(gate("shop/yes")));
  EXPECT_FALSE(fs::exists(gate("shop/no")));
  expect_refusal({"answer", first, "--deny"}, 1, "has closed: it was allowed");
}

TEST_F(Inbox, ABackgroundAgentGetsItsDialogAndTheCardPointsThere) {
  script(
      R"({"delegate": [{"tool": "Agent", "input": {"description": "d", "prompt": "sub work", "run_in_background": true}}, {"text": "launched"}],
           "sub work": [{"tool": "Bash", "input": {"command": "touch sub.txt"}}, {"text": "over"}]})");
  open_session("shop", {"--permission-mode", "default"});
  type("delegate");
  see("Do you want to proceed?");
  const std::string card = await_card("permission", "touch sub.txt");
  expect_refusal({"answer", card, "--allow"}, 1, "only its own dialog");
  eventually("the dialog to take the key", [&] {
    press("Enter");
    return fs::exists(gate("shop/sub.txt"));
  });
  EXPECT_THAT(await_closing(card), HasSubstr("stopped waiting"));
}

TEST_F(Inbox, AYesInTheSessionsOwnDialogClosesTheCardWhileTheToolStillRuns) {
  script(
      R"({"go": [{"tool": "Bash", "input": {"command": "perl -e 'sleep 1 until -e q(end)'"}}, {"text": "over"}]})");
  open_session("shop");
  type("go");
  const std::string card = await_card("permission");
  see("Do you want to proceed?");
  eventually("the dialog to take the key", [&] {
    press("Enter");
    return !text::contains(screen(), "Do you want to proceed?");
  });
  EXPECT_THAT(await_closing(card), HasSubstr("stopped waiting"));
  expect_refusal({"answer", card, "--deny"}, 1, "stopped waiting");
  open_gate("shop/end");
  see("over");
}

TEST_F(Inbox, QuestionsAreAnsweredWithSeveralChoicesAndFreeText) {
  script(R"({"go": [{"tool": "AskUserQuestion", "input": {"questions": [
    {"question": "Which sizes?", "header": "Size", "multiSelect": true, "options": [{"label": "Small", "description": "s"}, {"label": "Large", "description": "l"}]},
    {"question": "Which colour?", "header": "Colour", "multiSelect": false, "options": [{"label": "Red", "description": "r"}, {"label": "Blue", "description": "b"}]}]}},
    {"text": "over"}]})");
  open_session("shop");
  type("go");
  const std::string card = await_card("question", "Which sizes?");
  expect_refusal({"answer", card, "--choose", "Medium"}, 2, "Small, Large");
  succeed({"answer", card, "--choose", "small", "--choose", "2", "--text", "teal, please"});
  await_news("Small, Large");
  await_news("teal, please");
  see("over");
}

TEST_F(Inbox, APlanIsApproved) {
  script(
      json{{"go", {{{"tool", "ExitPlanMode"}, {"wait_for", gate("written")}}, {{"text", "over"}}}}}
          .dump());
  open_session("shop", {"--permission-mode", "plan"});
  type("go");
  // The client shows the plan that is in a file of its choosing.
  const std::string plans = gate(".claude/plans/");
  await_news(plans);
  const std::string log = contents(home.request_log());
  const std::size_t start = log.find(plans);
  std::filesystem::create_directories(plans);
  os::write_file(log.substr(start, log.find(".md", start) + 3 - start), "# Add a cart");
  open_gate("written");
  succeed({"answer", await_card("plan", "Add a cart"), "--allow"});
  see("over");
  await_news("approved");
}

TEST_F(Inbox, InStepModeARefusedEditLeavesTheFileUnchangedEvenInAcceptEdits) {
  script(R"({"go": [{"tool": "Read", "input": {"file_path": "a.txt"}},
    {"tool": "Edit", "input": {"file_path": "a.txt", "old_string": "two", "new_string": "2"}},
    {"tool": "Bash", "input": {"command": "rm a.txt"}}, {"text": "over"}]})");
  succeed({"mode", "STEP", "-C", "shop"});
  open_session("shop", {"--permission-mode", "acceptEdits"});
  type("go");
  const std::string card = await_card("edit", "a.txt");
  EXPECT_THAT(succeed({"inbox", card}), HasSubstr("2 -two\n     2 +2\n"));
  succeed({"answer", card, "--deny"});
  succeed({"answer", await_card("permission", "rm a.txt"), "--deny"});
  see("over");
  EXPECT_EQ(shell(gate("shop"), "git status --short"), "");
}

TEST_F(Inbox, AReviewCommentArrivesWithItsFileAndLinesAndTheNextRoundIsWhatChangedSince) {
  script(
      R"({"go": [{"tool": "Bash", "input": {"command": "printf 'x\\ny\\nz\\n' > new.txt"}}, {"text": "first"},
    {"tool": "Bash", "input": {"command": "echo ten >> a.txt"}}, {"text": "second"}]})");
  succeed({"mode", "review", "-C", "shop"});
  shell(gate("shop"), "echo mine > mine.txt");
  open_session("shop", {"--permission-mode", "acceptEdits"});
  type("go");
  const std::string card = await_card("review", "1 file, +3 -0: new.txt");
  succeed({"review", "comment", card, "new.txt:2-3", "Name these"});
  succeed({"answer", card, "--deny"});
  await_prompt("new.txt:2-3\n> +y\n> +z\nName these");
  succeed({"answer", await_card("review", "1 file, +1 -0: a.txt"), "--allow"});
  EXPECT_EQ(shell(gate("shop"), "git status --short"), " M a.txt\n?? mine.txt\n?? new.txt\n");
}

TEST_F(Inbox, AQuizIsGradedAndExplainedAfterThreeMisses) {
  script(
      R"({"go": [{"tool": "Write", "input": {"file_path": "b.txt", "content": "b\n"}}, {"text": "over"}],
    "aside:Write a short quiz": [{"text": "{\"questions\": [{\"hunk\": 1, \"question\": \"What is new?\"}, {\"hunk\": 1, \"question\": \"Why?\"}]}"}],
    "aside:Answer: b.txt": [{"text": "{\"grade\": \"right\", \"reason\": \"So it is.\"}"}],
    "aside:Answer: dunno": [{"text": "{\"grade\": \"wrong\", \"reason\": \"Look again.\", \"explanation\": \"For the b.\"}"}]})");
  succeed({"mode", "quiz", "-C", "shop"});
  open_session("shop", {"--permission-mode", "acceptEdits"});
  type("go");
  const std::string card = await_card("quiz");
  expect_refusal({"answer", card, "--allow"}, 1, "only answers close a quiz");
  EXPECT_THAT(succeed({"quiz", card}), HasSubstr("Question 1 of 2: What is new?"));
  EXPECT_THAT(succeed({"answer", card, "--text", "b.txt"}), HasSubstr("Right: So it is."));
  for (const bool is_third : {false, false, true}) {
    const std::string said = succeed({"answer", card, "--text", "dunno"});
    EXPECT_THAT(said, HasSubstr("Wrong: Look again."));
    EXPECT_EQ(text::contains(said, "For the b."), is_third);
  }
  EXPECT_EQ(await_closing(card), "the quiz is finished");
  EXPECT_EQ(turns().size(), 2);
}

TEST_F(Inbox, AnApprovedTellReachesAnotherSession) {
  script(R"({"go": [{"tool": "Bash", "input": {"command": ")" CMDQ_BUILD_DIR
         R"(/bin/cmdq tell blog 'The API is merged'"}}, {"text": "over"}]})");
  open_session("blog");
  succeed({"term", "open", "--background", "-C", "shop", "--permission-mode", "manual", "go"});
  succeed({"answer", await_card("permission"), "--allow"});
  const std::string card = await_card("tell", "The API is merged");
  EXPECT_THAT(succeed({"answer", card, "--text", "The API is merged; rebase"}),
              HasSubstr("Delivered to blog"));
  await_prompt("The API is merged; rebase");
  see("rebase");
  EXPECT_EQ(query({"held", "proposals"}), json::array());
}

TEST_F(Inbox, ClaudeGoesOnWhenTheBrokerIsStoppedWithACardOpen) {
  script(R"({"go": [{"tool": "Bash", "input": {"command": "touch yes"}}, {"text": "over"}]})");
  open_session("shop");
  type("go");
  const std::string card = await_card("permission");
  succeed({"stop"});
  EXPECT_THAT(await_closing(card), HasSubstr("the broker has stopped"));
  see("Do you want to proceed?");
  EXPECT_FALSE(fs::exists(gate("shop/yes")));
  eventually("the tool to run", [&] {
    press("Enter");
    return fs::exists(gate("shop/yes"));
  });
  see("over");
}

TEST_F(Inbox, ProgressIsSummarizedWithNoTraceInTheSessionAndNotUnderAHold) {
  script(
      R"({"go": [{"text": "over"}], "aside:Summarize the progress": [{"text": "Half way."}, {"limit": "five_hour", "reset_in": 3600}]})");
  open_session("shop");
  type("go");
  see("over");
  const std::string session = await_state("idle")["session_id"];
  EXPECT_EQ(succeed({"progress", "shop"}), "Half way.\n");
  EXPECT_THAT(requests().back()["user_texts"].dump(), HasSubstr("\"go"));
  EXPECT_EQ(query({"history", session}).size(), 1);
  EXPECT_EQ(query({"sessions", "--all"}).size(), 1);

  expect_refusal({"progress", "shop"}, 1, "5-hour limit");
  const std::size_t count = requests().size();
  expect_refusal({"progress", "shop"}, 1, "the account is held");
  EXPECT_EQ(requests().size(), count);
}

TEST_F(Inbox, APersonsOwnHeadlessRunIsNeverHeldOrStepped) {
  script(
      R"({"go": [{"tool": "Write", "input": {"file_path": "b.txt", "content": "b"}}, {"tool": "Bash", "input": {"command": "perl -e 1"}}, {"text": "over"}]})");
  succeed({"mode", "step", "-C", "shop"});
  EXPECT_EQ(os::run({.argv = {gate("bin/claude"), "-p", "--permission-mode", "acceptEdits"},
                     .environment = home.environment(),
                     .directory = gate("shop")},
                    "go")
                .out,
            "over\n");
  EXPECT_EQ(contents(gate("shop/b.txt")), "b");
}

}  // namespace

}  // namespace cmdq::test
