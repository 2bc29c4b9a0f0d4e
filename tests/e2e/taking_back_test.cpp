#include "tests/e2e/landing.hpp"

namespace cmdq::test {
namespace {

using SayingNo = WithLanding;

TEST_F(SayingNo, DiscardAsksFirstAndWhatItDropsSurvivesGitsPruning) {
  const auto id = done("echo task >a.txt; git commit -qam own; echo 한글 >'new file'");
  expect_refusal({"discard", id}, 1, "2 files, +2 -9: a.txt");
  EXPECT_EQ(on_terminal({"discard", id}, "y\n").code, 0);
  EXPECT_EQ(show(id)["work"], "discarded");
  EXPECT_FALSE(std::filesystem::exists(worktree_of(id)));
  EXPECT_EQ(query({"merge", "--all"}), json::array());
  expect_refusal({"merge", id}, 1, "cmdq restore 1");

  commit("touch later");
  git("reflog expire --expire=now --all; git gc -q --prune=now");
  EXPECT_EQ(query({"restore", id})["work"], "ready");
  EXPECT_EQ(merge(id), "a.txt\nnew file\n");
  expect_refusal({"discard", id, "--yes"}, 1, "cmdq undo 1");
}

TEST_F(SayingNo, DiscardLeavesWhatThePersonHasDoneAndTheOtherStepsOfAChain) {
  const auto first = done(then_obeying("echo 1 >first"));
  const auto second = step(first, "echo 2 >second");
  const auto third = step(first, "echo 3 >>first");
  expect_refusal({"discard", first, "--yes"}, 1, "builds on");
  os::write_file(worktree_of(first) / "mine", "mine");
  expect_refusal({"discard", third, "--yes"}, 1, "you have changed mine");
  std::filesystem::remove(worktree_of(first) / "mine");

  succeed({"discard", second, "--yes"});
  EXPECT_FALSE(std::filesystem::exists(worktree_of(first) / "second"));
  EXPECT_EQ(merge(third), "first\n");
  succeed({"restore", second});
  EXPECT_EQ(merge(second), "second\n");
}

TEST_F(SayingNo, AnAgentWhoseWorkWasDiscardedIsToldAndStartsClean) {
  const auto id = ready(with_repair("touch wrong", "test ! -e wrong && touch better"));
  succeed({"discard", id, "--yes"});
  succeed({"reply", id, "Try another way"});
  EXPECT_EQ(settled(id)["work"], "ready");
  EXPECT_THAT(last_message(id), HasSubstr("taken your earlier changes back"));
  EXPECT_EQ(merge(id), "better\n");
}

TEST_F(SayingNo, UndoRevertsOneTaskAndNothingThatCameAfter) {
  const auto first = done(then_obeying("sed -i 1s/one/uno/ a.txt"));
  const auto second = step(first, "touch second");
  succeed({"merge", second});
  commit("sed -i 9s/nine/neun/ a.txt");
  shell(shop, "echo mine >second");
  const std::string before = tip();
  expect_refusal({"undo", first}, 1, "out of main, 1 file, +1 -1: a.txt");
  expect_refusal({"undo", second, "--yes"}, 1, "uncommitted changes to second");

  const json task = query({"undo", first, "--yes"});
  EXPECT_EQ(task["work"], "undone");
  EXPECT_EQ(task["merged"], false);
  EXPECT_EQ(git("rev-parse main~1"), before);
  EXPECT_EQ(shell(shop, "sed -n '1p;9p' a.txt; cat second"), "one\nneun\nmine\n");
  EXPECT_EQ(show(second)["merged"], true);

  succeed({"restore", first});
  EXPECT_EQ(merge(first), "a.txt\n");
  commit("sed -i 1s/uno/un/ a.txt");
  expect_refusal({"undo", first, "--yes"}, 1, "changed again since");
}

TEST_F(SayingNo, UndoDoesNotBreakTheBranchUnlessAskedTo) {
  const auto id = done("touch needed");
  succeed({"merge", id});
  commit("echo 'test -e needed' >>check");
  expect_refusal({"undo", id, "--yes"}, 1, "--no-check");
  succeed({"undo", id, "--yes", "--no-check"});
  EXPECT_FALSE(std::filesystem::exists(shop / "needed"));
}

TEST_F(SayingNo, UndoRestoresTheCheckoutsFilesBesideThePersonsOwnEdits) {
  commit("echo old >gone");
  shell(shop, "echo before >draft; sed -i 5s/five/5/ a.txt");
  const auto id = done(
      "sed -i 1s/one/uno/ a.txt; rm gone; mkdir -p new/er; touch new/er/file; echo task >draft",
      {"--no-check"});
  shell(shop, "sed -i 9s/nine/9/ a.txt; touch after; git add after");
  const std::string done_state = shell(shop, "git status --short; cat a.txt draft");
  expect_refusal({"discard", id}, 1, "cmdq undo 1");
  EXPECT_EQ(query({"undo", id, "--yes"})["files"], json({"a.txt", "draft", "gone", "new/er/file"}));
  EXPECT_EQ(
      shell(shop, "sed -n '1p;5p;9p' a.txt; cat draft gone; ls; git diff --cached --name-only"),
      "one\n5\n9\nbefore\nold\na.txt\nafter\ncheck\ndraft\ngone\nafter\n");
  succeed({"restore", id});
  EXPECT_EQ(shell(shop, "git status --short; cat a.txt draft"), done_state);
  shell(shop, "echo mine >draft");
  expect_refusal({"undo", id, "--yes"}, 1, "draft");
  EXPECT_EQ(contents(shop / "draft"), "mine\n");
}

}  // namespace
}  // namespace cmdq::test
