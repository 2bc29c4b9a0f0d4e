#include "tests/e2e/screen.hpp"

#include <csignal>

namespace cmdq::test {
namespace {

using ::testing::SizeIs;

class Screen : public OnScreen {
 protected:
  // With the focus on the other list, so that no card shows its actions.
  void start_with_three_in_todo() {
    for (const char* prompt : {"one", "two", "three"}) {
      add("shop", prompt, {"--todo"});
    }
    succeed({"pause"});
    start();
    click_on("Auto queue");
    stop_seeing("p Promote");
  }
};

TEST_F(Screen, ByKeysItAddsReordersChainsRunsThroughALimitAndShowsTheResponse) {
  script(
      R"({"alpha": [{"limit": "seven_day", "reset_in": 4}, {"text": "# Heading\n\nAll **good** now"}]})");
  set("limits.resume_buffer_secs", "0");
  succeed({"pause"});
  start();
  press("a");
  write("beta");
  press("C-r");
  see("Queued #1.");
  write("alpha");
  press("M-Enter");
  write("its second line");
  press("C-r");
  see("Queued #2.");
  write("gamma");
  press("Enter");
  see("Added #3 to To Do. It will not run until promoted");
  EXPECT_EQ(show("2")["prompt"], "alpha\nits second line");
  EXPECT_EQ(show("3")["status"], "todo");

  go_back("^R Queue");
  keys({"p", "Tab", "Home", "Down", "K"});
  await_order({"#2 alpha", "#1 beta"});
  keys({"Down", ">"});
  await_task("1", "parent", 2);
  press("z");
  see("#2 ▸1");
  stop_seeing("#1 beta");

  succeed({"unpause"});
  see("Weekly limit · resumes");
  see("Waiting for reset");
  await_status("3", "done");
  EXPECT_EQ(show("2")["runs"], 2);
  click_on("✓ #2");
  press("v");
  see("All good now");
  EXPECT_THAT(screen(), Not(HasSubstr("# Heading")));
}

TEST_F(Screen, ByMouseItReordersChainsPromotesActsAndCopies) {
  start_with_three_in_todo();
  drag(place_of("#3 three"), place_of("#1 one"));
  await_order({"#3 three", "#1 one", "#2 two"});
  const Place card = place_of("#1 one");
  drag(card, {card.x + 8, card.y});
  await_task("1", "parent", 3);
  see("└");
  drag(place_of("#3 ▾"), place_of("Nothing is queued"));
  await_task("3", "status", "queued");
  see("Auto queue 2");

  press("0");
  const Place chip = place_of("│  shop");
  drag({chip.x + 4, chip.y}, {chip.x + 4, chip.y});
  see("Copied: ");
  EXPECT_EQ(tmux({"show-buffer"}).out, gate("shop"));
  click_on("#2 two");
  see("p Promote");
  click_on("d Delete");
  click_on("y Yes");
  eventually("it to be deleted", [&] { return query({"list"}).size() == 2; });
}

TEST_F(Screen, ADragCarriesTheCardThatWasPressedEvenIfTheRowsShift) {
  start_with_three_in_todo();
  const Place card = place_of("#2 two");
  write("\x1b[<0;" + std::to_string(card.x) + ';' + std::to_string(card.y) + 'M');
  press("t");  // Once this has had its effect, the press has been seen.
  eventually("the theme", [&] { return query({"config", "get", "ui.theme"}) == "light"; });
  succeed({"rm", "1"});
  stop_seeing("#1 one");
  write("\x1b[<0;10;" + std::to_string(place_of("Nothing is queued").y) + 'm');
  await_task("2", "status", "queued");
  EXPECT_EQ(show("3")["status"], "todo");
}

TEST_F(Screen, AFileIsAttachedFromTheTabsFolderAndAnEditIsNotDroppedUnasked) {
  os::write_file(gate("shop/spec.md"), "the shop's");
  os::write_file(home.make_project("blog") / "spec.md", "the blog's");
  start();
  write("+blog\ra\x06\rspec.md\r # heading\r");
  await_task("1", "prompt", "[attach:1] # heading");
  EXPECT_EQ(succeed({"attachment", "show", "1", "1"}), "the blog's");
  go_back("^R Queue");
  write("e more\x03");
  see("Discard what you have typed?");
  write("n\r");
  await_task("1", "prompt", "[attach:1] # heading more");
}

TEST_F(Screen, ACommandsChangeAppearsWithNoKeyAndNoBroker) {
  succeed({"stop"});
  start();
  see("Nothing is queued. Press a");
  add("shop", "from a shell");
  see("#1 from a shell");
  set("ui.language", "ko");
  see("자동 대기열");
  see("대기열 정지");
}

TEST_F(Screen, ItOpensATerminalAndComesBack) {
  script(R"({"chat": [{"text": "the model speaks"}]})");
  start();
  keys({"a", "C-t", "End", "Enter"});
  write("chat [attach]");
  press("Enter");
  see("takes no attachments");
  keys({"C-g", "Enter", "C-w"});
  write("\r\r");
  see("the model speaks");
  press("F2");
  see("1 terminal");
  go_back("^R Queue");
  keys({"T", "e"});
  write("mine");
  press("Enter");
  see("t1  mine");
  press("b");
  see("★ t1");
  press("Enter");
  see("the model speaks");
  press("F2");
  see("d Terminate");
  keys({"d", "y"});
  see("No terminals.");
}

TEST_F(Screen, ARunningCardAsksBeforeATerminalTakesItOver) {
  script(json{{"long", {{{"wait_for", gate("never")}}}}}.dump());
  add("shop", "long");
  await_requests(1);
  start();
  see("● #1");
  see("○ #1");
  EXPECT_THAT(screen(), Not(HasSubstr("e Edit")));
  press("o");
  see("Opening it ends the");
  EXPECT_THAT(screen(), Not(HasSubstr("background task")));
  press("y");
  see("F2 Background");
  press("F2");
  see("Handed off");
}

TEST_F(Screen, ADraftSurvivesAPasteARefusalAResizeARestartAndQuitting) {
  start();
  paste("q\nd [attach:7]\n한글");
  see("d [attach:7]");
  press("C-r");
  see("names no attachment");
  succeed({"restart"});
  for (const auto& [width, height] : {std::pair("1", "1"), std::pair("41", "12"),
                                      std::pair("20", "50"), std::pair("200", "60")}) {
    tmux({"resize-window", "-x", width, "-y", height});
    press("End");
  }
  see("d [attach:7]");
  press("C-c");
  see("restored");
  start();
  keys({"a", "Enter"});
  await_task("1", "prompt", "q\nd [attach:7]\n한글");
  go_back("^R Queue");
  press("q");
  see("will not run until promoted");
}

TEST_F(Screen, OnlyTabAcceptsASuggestionAndDropsBecomeImagesAndAttachments) {
  os::write_file(home.make_project("shop/.claude/skills/review") / "SKILL.md",
                 "---\r\ndescription: Looks it over\r\n---\r\n");
  os::write_file(home.make_project(".claude/commands") / "release.md", "");
  os::write_file(home.make_project("shop/src") / "main.c", "");
  os::write_file(gate("spec.md"), "");
  const std::string image = make_image("a shot.png");
  os::write_file(gate("bin/wl-paste"), "#!/bin/sh\ncat '" + image + "'\n");
  std::filesystem::permissions(gate("bin/wl-paste"), std::filesystem::perms::owner_all);
  start();
  press("a");
  write("/re");
  await_order({"/release", "User", "/review  Looks it over", "Project"});
  press("Enter");
  await_task("1", "prompt", "/re");

  write("/rev\tthen /rel\t@s\t\t");
  paste("'" + image + "'");
  keys({"BSpace", "C-v"});
  paste(gate("spec.md"));
  paste("https://example.com/ticket");
  keys({"BSpace", "BSpace", "Space", "#", "Down", "Space", "Down", "Space", "Tab", "C-p", "Up",
        "Enter", "C-o", "Down", "Enter", "Enter"});
  await_task("2", "prompt", "/review then /release @src/main.c [IMAGE] [attach:1] [attach:2] ");
  EXPECT_THAT(show("2")["images"], SizeIs(1));
  EXPECT_EQ(show("2")["priority"], "high");
  EXPECT_EQ(show("2")["model"], "opus");
  EXPECT_EQ(query({"attachment", "list", "2"})[1]["kind"], "link");
}

TEST_F(Screen, TabsPersistShowWhoIsNeededAndLockReorderingInShowAll) {
  script(R"({"denied": [{"tool": "Bash", "input": {"command": "perl -e 1"}}, {"text": "no"}]})");
  settled(add("blog", "denied"));
  add("shop", "one", {"--todo"});
  add("shop", "two", {"--todo"});
  start();
  see("Show all !");
  press("+");
  write("bl\t\r");
  see("blog ! ×");
  press("{");
  see("blog ! × │ shop");
  keys({"0", "Tab", "J"});
  see("Reordering is locked");
  await_order({"#1 denied", " blog ", "#2 one", " shop "});
  keys({"]", "q"});
  see("restored");

  start("elsewhere");
  see("Show all │ blog ! × │ shop │");
  drag(place_of("shop │"), place_of("blog !"));
  see("shop │ blog");
  click_on("×");
  see("Nothing was deleted");
  EXPECT_THAT(query({"list"}), SizeIs(3));
}

TEST_F(Screen, WideTextAndEscapeCodesLeaveEveryRowAligned) {
  add("shop",
      "👨‍👩‍👧 ❤️ \x1b[2J\x1b]0;x\a " +
          text::replace_all(std::string(90, 'x'), "x", "가") + " end",
      {"--todo"});
  start();
  see("␛[2J");
  for (const char* key : {"Enter", "e"}) {
    press(key);
    see(" end");
    for (const std::string& row : text::split(screen(), '\n')) {
      if (row.starts_with("│")) {
        EXPECT_EQ(text::width(row), 80) << row;
      }
    }
  }
}

TEST_F(Screen, TheTerminalIsRestoredAfterASignalOrACrash) {
  for (const int signal : {SIGTERM, SIGINT, SIGSEGV}) {
    start();
    const std::string shell(text::trim(tmux({"display", "-p", "#{pane_pid}"}).out));
    ::kill(std::stoi(os::run({.argv = {"/usr/bin/pgrep", "-P", shell}}).out), signal);
    see("restored");
    EXPECT_EQ(tmux({"display", "-p", "#{alternate_on}#{mouse_any_flag}#{cursor_flag}"}).out,
              "001\n");
  }
}

TEST_F(Screen, TheDemoOpensInIt) {
  start("shop", "demo --screen");
  see("the model is simulated");
  see("✓ #1");
  press("q");
  see("restored");
  EXPECT_THAT(query({"list"}), SizeIs(0));
}

}  // namespace
}  // namespace cmdq::test
