#include "core/store/store.hpp"
#include "tests/e2e/both_clients.hpp"
#include "tests/e2e/cards.hpp"

namespace cmdq::test {
namespace {

class MissionControl : public WithCards {
 protected:
  MissionControl() { size = {160, 48}; }
  void SetUp() override {
    WithCards::SetUp();
    store::Store(home.paths()).save_screen_state("toured", "yes");
  }
  static json bash(const std::string& line) {
    return {{"tool", "Bash"}, {"input", {{"command", line}}}};
  }
};

TEST_F(MissionControl, ANightOfNineIsReviewedAndLandedWithoutLeavingTheDigest) {
  set_up_codex();
  set("run.check", "true");
  json steps;
  for (int each = 1; each <= 9; ++each) {
    const std::string name = "part" + std::to_string(each);
    const std::string line = "echo THE-" + name + " >" + name;
    const bool is_codex = each % 3 == 0;
    steps[name] = {
        is_codex ? json{{"tool", "exec_command"}, {"input", {{"cmd", line}, {"login", false}}}}
                 : bash(line),
        {{"text", "Made " + name}}};
    script(steps.dump());
    add("shop", name,
        {"--worktree", is_codex ? "--agent" : "--allow", is_codex ? "codex" : "Bash"});
  }
  succeed({"wait"});
  start();
  press("D");
  for (int each = 1; each <= 9; ++each) {
    see("+THE-part" + std::to_string(each));
    see("Made part" + std::to_string(each));
    eventually("the key to be taken", [&] {
      press(each == 4 ? "X" : "G");
      return os::poll_until(std::chrono::seconds(1), [&] {
        return text::contains(screen(),
                              "Digest  " + std::to_string(std::min(each + 1, 9)) + "/9") &&
               !text::contains(screen(), "was ignored");
      });
    });
  }
  await_task("9", "merged", true);
  await_order({"#4 part4", "discarded", "#9 part9", "merged"});
  EXPECT_EQ(shell(gate("shop"), "echo part*"), "part1 part2 part3 part5 part6 part7 part8 part9\n");
}

TEST_F(MissionControl, ADoubledKeyDecidesOnceAndDecisionsOutlastTheScreen) {
  for (const std::string name : {"first", "second", "third"}) {
    script(json{{"write " + name, {bash("touch " + name), {{"text", "Over"}}}}}.dump());
    settled(add("shop", "write " + name, {"--worktree", "--allow", "Bash"}));
  }
  shell(gate("shop"), "touch moved; git add .; git commit -qm moved");
  set("run.check", "until [ -e ~/go ]; do sleep 0.1; done");
  start();
  write("DUU");
  see("refused");
  see("Digest  2/3");
  press("C-g");
  see("Merge #2, #3?");
  write("yqq");
  see("Finishing what you have begun");
  open_gate("go");
  await_task("3", "merged", true);
  EXPECT_EQ(show("1")["work"], "ready");
}

TEST_F(MissionControl, ARunShowsItsCallItsChangesAndThatItWaitsForAPermission) {
  script(json{{"work",
               {bash("echo 1 >new; until [ -e ../go ]; do sleep 0.1; done"),
                bash("perl -e 1"),
                bash("perl -e 1"),
                bash("perl -e '(2)'"),
                bash("perl -e '(2)'"),
                {{"text", "Over"}}}}}
             .dump());
  add("shop", "work", {"--allow", "Bash(echo:*)", "--allow", "Bash(sleep:*)"});
  start();
  see("▸ Bash: echo 1 >new");
  EXPECT_THAT(show("1")["live"]["tool"], HasSubstr("echo 1"));
  open_gate("go");
  see("+1 -0");
  see("waits for you: Bash: perl -e 1");
  // Each of these comes twice, and is asked about once.
  succeed({"answer", 'c' + await_card("permission", "perl -e 1"), "--deny"});
  succeed({"answer", await_card("permission", "(2)"), "--always"});
  EXPECT_EQ(settled("1")["denials"].size(), 1);
  EXPECT_EQ(query({"config", "get", "-C", "shop", "run.allow"}).size(), 1);
  EXPECT_EQ(query({"inbox"}), json::array());
}

TEST_F(MissionControl, ATaskThatStopsForWhatWasRefusedDoesNotAskAgain) {
  script(json{{"work", {bash("perl -e 1"), {{"text", "I could not"}}}}}.dump());
  start();
  add("shop", "work");
  succeed({"answer", await_card("permission"), "--deny"});
  EXPECT_EQ(settled("1")["status"], "needs_input");
  EXPECT_EQ(query({"inbox"}), json::array());
}

TEST_F(MissionControl, AnOwnSessionIsListedAndItsCardShowsWhatLedToItAndIsAllowedForGood) {
  script(json{{"Tidy the cart", {bash("perl -e '(1)'"), {{"text", "Tidied"}}}},
              {"aside:why", {{{"text", "Because of the tests"}}}}}
             .dump());
  succeed({"term", "open", "-b", "-C", "shop", "--permission-mode", "default", "Tidy the cart"});
  await_card("permission");
  succeed({"tell", "shop", "and then rest"});
  start();
  await_order({"Needs you", "◆", "1 held: and then rest"});
  press("i");
  see("❯ Tidy the cart");
  press("?");
  write("why\r");
  go_back("Because of the tests");
  press("a");
  await_prompt("and then rest");
  EXPECT_THAT(contents(gate("shop/.claude/settings.local.json")),
              HasSubstr(R"x(Bash(perl -e '\\(1\\)'))x"));
  go_back("Nothing needs you.");
  press("Enter");
  see("F2 Background");
}

TEST_F(MissionControl, TasksAreFilteredMarkedAndActedOnFromThePalette) {
  for (const char* prompt : {"Fix the Cart", "Write docs", "cart tests"}) {
    add("shop", prompt, {"--todo"});
  }
  succeed({"pause"});
  start();
  write("/CART");
  stop_seeing("Write docs");
  keys({"Enter", "Space", "Space"});
  see("2 marked");
  write(":prom\r");
  await_task("3", "status", "queued");
  EXPECT_EQ(show("1")["status"], "queued");
  EXPECT_EQ(show("2")["status"], "todo");
  write(":unpause\r");
  await_task("3", "status", "done");
}

TEST_F(MissionControl, ACommentOnADiffGoesToItsTask) {
  script(json{{"work", {bash("echo 1 >new"), {{"text", "Over"}}}}}.dump());
  settled(add("shop", "work", {"--worktree", "--allow", "Bash"}));
  start();
  press("=");
  see("Diff of #1");
  write("cWhy one?\rq");
  see("Drop the comments");
  write("ns");
  EXPECT_THAT(await_prompt("Why one?").dump(), HasSubstr("new:1"));
}

TEST_F(MissionControl, APlanIsImportedARoutineIsAddedAndAProjectGetsItsOwnSetting) {
  os::write_file(gate("shop/plan.md"), "- [ ] First\n- [ ] Second\n");
  succeed({"pause"});
  start();
  write("I\rplan.md\r\r");
  see("This adds 2 tasks");
  write("yY");
  await_task("2", "status", "queued");
  write("Wadaily\r\rTidy\r");
  see("daily  Tidy");
  write("q,\t/run.sandbox\r\r");
  eventually("the setting",
             [&] { return query({"config", "get", "-C", "shop", "run.sandbox"}) == true; });
  EXPECT_EQ(query({"config", "get", "run.sandbox"}), false);
}

TEST_F(MissionControl, WhatIsBeingTypedNeverBecomesCommands) {
  script(json{{"work", {{{"text", "Over"}}}},
              {"aside:why", {{{"wait_for", gate("go")}, {"text", "The late answer"}}}}}
             .dump());
  const std::string session = session_of("shop", "work");
  add("shop", "never", {"--todo"});
  const WaitingHook waiting = ask("Bash", {{"command", "ls"}});
  await_card("permission");
  store::Database(home.paths().store()).execute("UPDATE cards SET session_id = ?", session);
  start();
  write("i?why\r");
  see("Asking the model");
  keys({"C-c", "Tab", "a"});
  open_gate("go");
  eventually("the answer to cover the add bar", [&] {
    write("qr");
    return text::contains(screen(), "The late answer");
  });
  write("qrqr");
  see("The view changed while you were typing");
  EXPECT_EQ(show("2")["status"], "todo");
}

TEST_F(MissionControl, AHalfAnsweredCardKeepsItsAnswersWhenItIsSkipped) {
  const json options = json::array({{{"label", "S"}}, {{"label", "M"}}});
  const WaitingHook waiting =
      ask("AskUserQuestion", {{"questions",
                               {{{"question", "Size?"}, {"options", options}},
                                {{"question", "Else?"}, {"options", options}}}}});
  await_card("question");
  start();
  write("i2  ");
  see("Else?");
  eventually("the last answer", [&] {
    press("1");
    return os::poll_until(std::chrono::seconds(1), [&] { return query({"inbox"}).empty(); });
  });
  EXPECT_THAT(waiting.answer(), HasSubstr(R"("Size?":"M")"));
}

TEST_F(MissionControl, ACardIsDraggedToItsPlaceInToDoAndAWholePathOpensItsFolder) {
  succeed({"pause"});
  add("shop", "one", {"--todo"});
  add("shop", "two", {"--todo"});
  add("shop", "moved");
  start();
  drag(place_of("#3 moved"), place_of("#2 two"));
  await_order({"#1 one", "#3 moved", "#2 two"});
  write("+~/blog\r");
  see("blog ×");
}

}  // namespace
}  // namespace cmdq::test
