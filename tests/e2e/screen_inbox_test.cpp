#include "core/store/store.hpp"
#include "tests/e2e/cards.hpp"

namespace cmdq::test {
namespace {

class ScreenInbox : public WithCards {
 protected:
  void open_inbox() {
    store::Store(home.paths()).save_screen_state("toured", "yes");
    start();
    press("i");
    see("Esc Back");
  }

  // For a card that has only just come, and so ignores keys for a moment.
  void press_until(const std::string& key, const std::string& shown) {
    eventually(shown + " after " + key, [&] {
      press(key);
      return os::poll_until(std::chrono::seconds(2),
                            [&] { return text::contains(screen(), shown); });
    });
  }
};

TEST_F(ScreenInbox, TheTourRunsOnTheFirstVisitAndTouchesNothing) {
  const WaitingHook waiting = ask("Bash", {{"command", "real"}});
  await_card("permission");
  start();
  see("Inbox 1");
  keys({"i", "y", "Enter", "c"});
  write("Why?\r");
  see("┃ Why?");
  keys({"s", "y", "Enter"});
  write("It threw\r");
  see("Tour 6/6");
  press("y");
  see("Bash: real");
  EXPECT_EQ(query({"inbox"}).size(), 1);
  start();
  press("i");
  see("Bash: real");
  press("F2");
  see("Tour 1/6");
}

TEST_F(ScreenInbox, ArrivalsLineUpAndASecondKeyDoesNotAnswerTheNextCard) {
  const WaitingHook first = ask("Bash", {{"command", "first"}});
  await_card("permission");
  open_inbox();
  const WaitingHook second = ask("Bash", {{"command", "second"}});
  see("1 more");
  see("Bash: first");
  write("yy");
  EXPECT_THAT(first.answer(), HasSubstr("allow"));
  see("Bash: second");
  EXPECT_EQ(query({"inbox"}).size(), 1);

  press("Space");
  see("1 skipped");
  press("Space");
  press_until("n", "Say why");
  write("too soon\r");
  EXPECT_THAT(second.answer(), HasSubstr("too soon"));
  see("Nothing needs you.");
}

TEST_F(ScreenInbox, AKeyThatIsHeldDownDoesNotAnswerAnArrival) {
  open_inbox();
  const WaitingHook waiting = ask("Bash", {{"command", "unseen"}});
  eventually("the key to be ignored", [&] {
    press("y");
    return !query({"inbox"}).empty() && text::contains(screen(), "that key was ignored");
  });
  press_until("n", "Say why");
  press("Enter");
  EXPECT_THAT(waiting.answer(), HasSubstr("deny"));
}

TEST_F(ScreenInbox, ACommandIsAllowedOnlyOnceItsEndHasBeenShown) {
  const WaitingHook waiting = ask("Bash", {{"command", "ls" + std::string(25, '\n') + "rm -r ~"}});
  await_card("permission");
  open_inbox();
  see("y Read on");
  press("y");
  see("rm -r ~");
  see("y Allow");
  succeed({"stop"});
  see("has closed: the broker has stopped");
  EXPECT_EQ(waiting.answer(), "");
}

TEST_F(ScreenInbox, QuestionsTakeSeveralChoicesAndOwnWords) {
  const json options = json::array({{{"label", "S"}}, {{"label", "M"}}, {{"label", "L"}}});
  const WaitingHook waiting = ask(
      "AskUserQuestion", {{"questions",
                           {{{"question", "Sizes?"}, {"multiSelect", true}, {"options", options}},
                            {{"question", "Else?"}, {"options", options}}}}});
  await_card("question");
  open_inbox();
  keys({"1", "3", "End", "Enter"});
  see("Else?");
  press("4");
  write("없음\r");
  EXPECT_EQ(
      json::parse(waiting.answer())["hookSpecificOutput"]["decision"]["updatedInput"]["answers"],
      json({{"Sizes?", "S, L"}, {"Else?", "없음"}}));
}

TEST_F(ScreenInbox, AReviewsCommentsTicksAndLayoutOutlastTheScreen) {
  succeed({"mode", "review", "-C", "shop"});
  turn("printf 'ten\\neleven\\n' >> a.txt; echo b > b.txt");
  open_inbox();
  keys({"v", "Down", "c"});
  see("Comment on a.txt:10-11");
  write("Too many\r");
  see("┃ 10-11: Too many");
  press("d");
  see("✓ a.txt");
  press("f");
  stop_seeing("✓ a.txt");
  keys({"t", "M"});
  see("step mode");

  open_inbox();
  see("+b");
  EXPECT_THAT(screen(), Not(HasSubstr("a.txt")));
  press("s");
  see("Nothing needs you.");
  EXPECT_THAT(query({"held"}).at(0)["text"], HasSubstr("a.txt:10-11\n> +ten\n> +eleven\nToo many"));
}

TEST_F(ScreenInbox, ASessionIsStartedInAWorktreeAndThenWrittenToSummarizedAndVisited) {
  script(
      R"({"hello": [{"text": "Ready."}], "aside:Summarize the progress": [{"text": "Half way."}]})");
  open_inbox();
  keys({"N", "Tab"});
  write("hello\r");
  see("Idle");
  const std::string path = query({"term", "list"}).at(0)["path"];
  EXPECT_EQ(shell(path, "git branch --show-current"), "cmdq/session-1\n");
  await_prompt("hello");
  press("Enter");
  write("and more\r");
  await_prompt("and more");
  press("W");
  see("Half way.");
  press("g");
  see("Ready.");
}

TEST_F(ScreenInbox, AWorkspaceStartsASessionInEachChosenRepositoryAndTellsItOfTheOthers) {
  make_repository(gate("blog"));
  make_repository(gate("work/unchosen"));
  start();
  keys({"O", "Enter"});
  see("work/unchosen");
  keys({"Space", "Down", "Space", "Enter"});
  json terminals;
  eventually("two sessions", [&] {
    return (terminals = query({"term", "list"})).size() == 2 && terminals[0]["state"] == "idle" &&
           terminals[1]["state"] == "idle";
  });
  for (const std::size_t each : {0U, 1U}) {
    const std::string line = shell("/", "ps -ww -o args= -p " + terminals[each]["pid"].dump());
    EXPECT_THAT(line, HasSubstr(": " + terminals[1 - each]["path"].get<std::string>()));
    EXPECT_THAT(line, HasSubstr("cmdq tell"));
  }
}

}  // namespace

}  // namespace cmdq::test
