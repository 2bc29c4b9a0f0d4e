#include "tests/e2e/worktrees.hpp"

namespace cmdq::test {
namespace {

namespace fs = std::filesystem;
using Worktrees = EndToEnd;

TEST_F(Worktrees, TwoRunTogetherBesideAnUntouchedCheckoutAndMerge) {
  const os::Path shop = make_repository(gate("shop"));
  const auto steps = [&](const std::string& file) {
    return json{
        {{"tool", "Bash"}, {"input", {{"command", "touch " + file}}}, {"wait_for", gate("both")}},
        {{"text", "made " + file}}};
  };
  script(json{{"left", steps("l.txt")}, {"right", steps("r.txt")}}.dump());
  const auto left = add("shop", "left", {"--worktree", "--check", "test -e l.txt -a ! -e r.txt"});
  const auto right = add("shop", "right", {"--worktree"});
  await_requests(2);
  open_gate("both");
  EXPECT_EQ(settled(left)["result"], "checked");
  EXPECT_EQ(settled(right)["branch"], "cmdq/task-2");
  EXPECT_EQ(shell(shop, "git status --short; ls"), "a.txt\n");
  EXPECT_THAT(succeed({"diff", right}),
              ::testing::AllOf(HasSubstr("r.txt"), Not(HasSubstr("l.txt"))));

  succeed({"merge", left});
  succeed({"merge", right});
  EXPECT_EQ(shell(shop, "git status --short; ls"), "a.txt\nl.txt\nr.txt\n");
  EXPECT_EQ(query({"merge", right})["commits"], 0);
  succeed({"clean"});
  EXPECT_EQ(shell(shop, "git branch; git worktree list | wc -l"), "* main\n1\n");
}

TEST_F(Worktrees, WorkInAWorktreeThatClaudeMakesItselfIsFoundAndNamed) {
  const os::Path shop = make_repository(gate("shop"));
  script(R"({"go": [{"tool": "EnterWorktree", "input": {"name": "mine"}},
                    {"tool": "Bash", "input": {"command": "touch work.txt"}}, {"text": "ok"}]})");
  const json task = settled(add("shop", "go", {"--worktree", "--check", "true"}));
  EXPECT_EQ(task["status"], "needs_input");
  EXPECT_THAT(task["reason"].dump(), HasSubstr(shop / ".claude/worktrees/mine"));
  EXPECT_TRUE(fs::exists(shop / ".claude/worktrees/mine/work.txt"));
}

TEST_F(ScriptedWorktrees, AChainSharesOneThatIsPreparedOnceUnderTheProjectsSettings) {
  shell(shop, "echo secret >.env");
  succeed({"config", "set", "-C", shop, "run.worktree_setup",
           "cp \"$CMDQ_PROJECT/.env\" . && echo >>~/set-ups"});
  succeed({"config", "set", "-C", shop, "run.check", "test -e .env"});
  const auto first = done("echo $run >'step 하나'$run.txt");
  const auto second = done("true", {"--under", first});
  EXPECT_EQ(show(second)["worktree"], show(first)["worktree"]);
  EXPECT_EQ(show(second)["path"], shop.string());
  EXPECT_EQ(show(second)["result"], "checked");
  EXPECT_EQ(query({"list", "-C", shop}).size(), 2);
  EXPECT_EQ(files_in_diff(first), "step 하나1.txt\nstep 하나2.txt\n");
  EXPECT_EQ(contents(gate("set-ups")), "\n");
  EXPECT_EQ(query({"merge", second})["commits"], 2);
  EXPECT_EQ(shell(shop, "git -c core.quotepath=off ls-files"),
            "a.txt\nstep 하나1.txt\nstep 하나2.txt\n");
}

TEST_F(ScriptedWorktrees, TheDiffHasWhatTheCheckWroteSinceThatIsMergedToo) {
  const auto id = done("true", {"--worktree", "--check", "echo formatted >a.txt"});
  EXPECT_EQ(show(id)["result"], "checked");
  EXPECT_THAT(succeed({"diff", id}), HasSubstr("+formatted"));
}

TEST_F(ScriptedWorktrees, AStashDoesNotTurnTheSetUpsFilesIntoWork) {
  set("run.worktree_setup", "echo secret >.env; touch -d 2020-01-01 .env");
  succeed({"merge",
           done("git -c user.name=a -c user.email=a@b stash -qu; git stash pop -q; touch b.txt")});
  EXPECT_EQ(shell(shop, "git ls-files"), "a.txt\nb.txt\n");
}

TEST_F(ScriptedWorktrees, AFailedSetUpUsesNoQuotaAndCanBeRetried) {
  set("run.worktree_setup", "echo no network; test -e ~/online");
  const auto id = add("shop", "finish", {"--worktree"});
  const json task = settled(id);
  EXPECT_THAT(task["reason"].dump(), ::testing::ContainsRegex("could not be prepared.*no network"));
  EXPECT_EQ(task["runs"], 0);
  shell(task["worktree"].get<std::string>(), "touch by-hand.txt");
  expect_refusal({"rm", id}, 1, "unmerged work");
  open_gate("online");
  succeed({"retry", id});
  EXPECT_EQ(settled(id)["result"], "unchecked");
  EXPECT_EQ(merge(id), "by-hand.txt\n");
}

TEST_F(ScriptedWorktrees, DiffShowsAnyTasksOwnChangesAndOutsideGitThereIsNoWorktree) {
  shell(shop, "echo mine >mine.txt");
  const auto id = done("echo ten >>a.txt", {});
  EXPECT_THAT(succeed({"diff", id}), ::testing::AllOf(HasSubstr("+ten"), Not(HasSubstr("mine"))));
  expect_refusal({"merge", id}, 1, "no worktree");
  expect_refusal({"add", "-C", home.make_project("plain"), "x", "--worktree"}, 2, "git");
  shell(gate("plain"), "git init -q");
  expect_refusal({"add", "-C", gate("plain"), "x", "--worktree"}, 2, "commit");
  shell(shop, "git branch cmdq");
  expect_refusal({"add", "-C", shop, "x", "--worktree"}, 2, "a branch named cmdq");
}

TEST_F(ScriptedWorktrees, ADirectoryThatEndsInAnAtSignAndAFileNamedHeadBreakNothing) {
  const os::Path repository = make_repository(gate("odd@/shop@"));
  shell(repository, "mkdir -p pkg@/app; touch HEAD main pkg@/app/x; git add .; git commit -qm odd");
  const std::string id =
      add("odd@/shop@/pkg@/app", "echo work >>x; echo work >../../HEAD; finish", {"--worktree"});
  EXPECT_EQ(settled(id)["path"], (repository / "pkg@/app").string());
  EXPECT_EQ(files_in_diff(id), "HEAD\npkg@/app/x\n");
  shell(repository, "echo mine >main; git commit -qam mine");
  EXPECT_THAT(succeed({"digest"}), HasSubstr("cmdq merge 1"));
  succeed({"merge", id});
  EXPECT_EQ(contents(repository / "HEAD"), "work\n");
  EXPECT_EQ(query({"clean"})["removed"].dump(), "[1]");
  EXPECT_EQ(shell(repository, "git branch"), "* main\n");
}

TEST_F(ScriptedWorktrees, OneWorkingTreeRunsOneTaskAtATimeAlsoInItsSubdirectories) {
  const auto outer = add("shop", "begin; touch outer.txt; await go; say ok; succeed");
  await_status(outer, "running");
  const auto inner = add("shop/sub", "touch inner.txt; finish");
  done("touch beside.txt");
  EXPECT_THAT(reason(inner), HasSubstr("after #1"));
  open_gate("go");
  settled(inner);
  EXPECT_EQ(files_in_diff(outer), "outer.txt\n");
  EXPECT_EQ(files_in_diff(inner), "sub/inner.txt\n");
}

TEST_F(ScriptedWorktrees, APersonMayStillRunASecondTaskInOneWorkingTree) {
  await_status(add("shop", "begin; await go; say ok; succeed"), "running");
  const auto inner = add("shop/sub", "finish");
  succeed({"run", inner});
  EXPECT_EQ(settled(inner)["status"], "done");
  open_gate("go");
}

TEST_F(ScriptedWorktrees, AWorktreeThatIsDeletedByHandIsMadeAgainWithItsWork) {
  set("run.worktree_setup", "touch .env");
  const auto id = done(then_obeying("touch b.txt"));
  fs::remove_all(worktree_of(id));
  EXPECT_EQ(files_in_diff(id), "b.txt\n");
  succeed({"reply", id, "test -e .env && cp b.txt c.txt"});
  settled(id);
  EXPECT_EQ(merge(id), "b.txt\nc.txt\n");
}

TEST_F(ScriptedWorktrees, HooksThatGitHasInItsConfigurationDoNotRun) {
  const os::Path git = CMDQ_BUILD_DIR "/new-git/bin/git";
  if (!fs::exists(git)) {
    GTEST_SKIP() << "this needs git 2.54, which scripts/test installs if there is a micromamba";
  }
  fs::create_symlink(git, gate("bin/git"));
  for (const char* event : {"pre-commit", "post-checkout", "post-index-change", "post-merge",
                            "reference-transaction"}) {
    shell(shop, std::string("git config --add hook.strict.event ") + event);
  }
  shell(shop, "git config hook.strict.command 'touch " + gate("hooked") + "; false'");
  succeed({"merge", done("touch b.txt")});
  succeed({"clean"});
  EXPECT_TRUE(fs::exists(shop / "b.txt"));
  EXPECT_FALSE(fs::exists(gate("hooked")));
  // Git itself does run them.
  shell(shop, git.string() + " commit -q --allow-empty -m mine || true");
  EXPECT_TRUE(fs::exists(gate("hooked")));
}

}  // namespace
}  // namespace cmdq::test
