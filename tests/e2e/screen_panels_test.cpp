#include "tests/e2e/screen.hpp"
#include "tests/git_project.hpp"

namespace cmdq::test {
namespace {

using ::testing::SizeIs;
using ScreenPanels = OnScreen;

TEST_F(ScreenPanels, TheFirstStartAsksWhatRunsMayDoAndOffersSetupOnce) {
  set("ui.welcomed", "false");
  start();
  see("Everything, unchecked");
  keys({"Down", "Enter"});
  see("Connect Claude Code?");
  press("y");
  see("Connected.");

  EXPECT_EQ(query({"config", "get", "run.sandbox"}), true);
  EXPECT_THAT(contents(gate(".claude/settings.json")), HasSubstr("cmdq@cmdq"));
  start();
  see("a Add");
}

TEST_F(ScreenPanels, ACardThatNeedsThePersonOffersItsLogARetryAndAReply) {
  script(
      R"({"work": [{"tool": "Bash", "input": {"command": "perl -e 1"}}, {"text": "could not"}]})");
  settled(add("shop", "work"));
  start();
  see("● 1");
  keys({"n", "Enter"});
  see("A Accept");
  stop_seeing("● 1");
  press("l");
  see("could not");
  go_back("Log of #1");
  keys({"R", "Enter"});
  await_task("1", "allow", {"Bash(perl -e 1)"});
  see("✓ #1");
  press("m");
  write("one more thing\r");
  await_prompt("one more thing");
}

TEST_F(ScreenPanels, HistoryIsSelectedCopiedAndExportedAndItsSessionCanBeATarget) {
  script(R"({"first": [{"text": "reply one"}, {"text": "reply two"}]})");
  const std::string session = session_of("shop", "first");
  succeed({"reply", "1", "second"});
  settled("1");
  start();
  keys({"h", "Space", "c"});
  see("Copied");
  EXPECT_EQ(tmux({"show-buffer"}).out, "> second\n\nreply two\n\n");
  keys({"w", "C-u"});
  write("out.md\r");
  see("Wrote ");
  EXPECT_THAT(contents(gate("shop/out.md")), HasSubstr("reply two"));
  EXPECT_THAT(contents(gate("shop/out.md")), Not(HasSubstr("reply one")));
  go_back("History of");

  keys({"a", "C-t", "Down", "Enter"});
  see("ctx 1%");
  press("Enter");
  write("third\r");
  await_task("2", "session_id", session);
  go_back("^R Queue");
  keys({"s", "Enter", "Enter"});
  await_task("2", "target", "path");
  keys({"e"});
  write(" edited\r");
  await_task("2", "prompt", "third edited");
}

TEST_F(ScreenPanels, BookmarksAreSearchedAndAttachmentsPreviewed) {
  add("shop", "checkout", {"--todo", "--memo", "Be **brief**"});
  succeed({"bookmark", "add", add("blog", "other", {"--todo"})});
  start();
  keys({"b", "B", "/"});
  write("CHECK\r");
  stop_seeing("other");
  keys({"f", "Enter"});
  see("│ Be brief");
  press("v");
  see("│ Be **brief**");
  keys({"q", "a", "Down", "Enter"});
  write("ftp://x\r");
  see("a link begins with");
  press("C-u");
  write("https://example.com\r");
  see("[attach:2] https://example.com");
  keys({"q", "b"});
  see("Nothing matches.");
  EXPECT_THAT(query({"bookmark", "list"}), SizeIs(1));
}

TEST_F(ScreenPanels, ASnippetIsWrittenAndPutIntoTheAddBar) {
  start();
  keys({"S", "a", "Enter"});
  write("review\rLook at the diff\r");
  see("review  Look at the diff");
  keys({"Enter", "Enter"});
  await_task("1", "prompt", "Look at the diff");
}

TEST_F(ScreenPanels, SettingsApplyAtOnceAndAKeyThatClashesIsRefused) {
  start();
  write(",/max_auto\r\r");
  press("C-u");
  write("99\r");
  see("from 1 to 20");
  press("BSpace");
  press("Enter");
  eventually("the setting", [&] { return query({"config", "get", "queue.max_auto_runs"}) == 9; });
  keys({"q", "t"});
  eventually("the light theme",
             [&] { return text::contains(tmux({"capture-pane", "-pe"}).out, "48;5;231"); });

  keys({"F1", "Enter", "d"});
  see("d is taken by Delete");
  keys({"Enter", "u", "q"});
  see("u Add");
  keys({"F1", "BSpace"});
  eventually("it to be cleared",
             [&] { return query({"config", "get", "keys.add"}).get<std::string>().empty(); });
  keys({"DC", "q"});
  see("a Add");
  expect_refusal({"config", "set", "keys.run", "Ctrl-R"}, 2, "fixed for Add to the queue");
}

TEST_F(ScreenPanels, WorkIsDiscardedRestoredAndMergedFromItsMenu) {
  make_repository(gate("shop"));
  script(
      R"({"build": [{"tool": "Bash", "input": {"command": "touch made"}}, {"text": "It is made."}]})");
  settled(add("shop", "build", {"--worktree"}));
  start();
  see("unchecked, ready");
  keys({"L"});
  click_on("Discard its work");
  see("1 file");
  keys({"y"});
  see("unchecked, discarded");
  keys({"L"});
  click_on("Restore its work");
  see("unchecked, ready");
  keys({"Q"});
  click_on("Merge all that is ready");
  see("Merged 1 commit");
  EXPECT_EQ(show("1")["merged"], true);
}

TEST_F(ScreenPanels, ATaskIsAddedWithACheckInAWorktreeAndMergedAfterTheDigest) {
  make_repository(gate("shop"));
  script(
      R"({"build": [{"tool": "Bash", "input": {"command": "touch made"}}, {"text": "It is made."}]})");
  set("budget.reserve_percent", "30");
  start();
  keys({"a", "C-n", "Enter"});
  write("test -e made\r");
  keys({"C-n", "Down", "Enter"});
  see("check worktree");
  write("build");
  press("C-r");
  await_task("1", "result", "checked");
  see("25%/70%");
  start();
  press("D");
  see("It is made.");
  go_back("Digest  1/1");
  press("F");
  go_back("keeps 30% of each 5-hour window");
  press("=");
  go_back("Diff of #1");
  press("G");
  see("Merge cmdq/task-1");
  press("y");
  see("Merged 1 commit");
  EXPECT_TRUE(std::filesystem::exists(gate("shop/made")));
}

}  // namespace
}  // namespace cmdq::test
