#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"
#include "tests/git_project.hpp"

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

class ScriptedWorktrees : public WithFakeClient {
 protected:
  std::string done(const std::string& commands, Words options = {"--worktree"}) {
    const std::string id = add("shop", commands + "; finish", std::move(options));
    EXPECT_EQ(settled(id)["status"], "done") << reason(id);
    return id;
  }
  std::string state() {
    return shell(shop,
                 "git rev-parse HEAD; git status --short; git stash list; cat *.txt; ls .git");
  }

  os::Path shop = make_repository(gate("shop"));
};

TEST_F(ScriptedWorktrees, AConflictOrADirtyTreeRefusesTheMergeAndChangesNothing) {
  const auto id = done("echo theirs >a.txt");
  const auto adds = done("echo theirs >b.txt");
  const auto expect_no_merge = [&](const std::string& task, const std::string& cause) {
    const std::string before = text::replace_all(state(), "ORIG_HEAD\n", "");
    expect_refusal({"merge", task}, 1, cause);
    EXPECT_EQ(text::replace_all(state(), "ORIG_HEAD\n", ""), before);
  };
  shell(shop, "echo mine >a.txt");
  expect_no_merge(adds, "uncommitted changes");
  shell(shop, "git commit -qam mine; echo mine >b.txt");
  expect_no_merge(id, "conflicts with your checkout in a.txt");
  expect_no_merge(adds, "b.txt");
  shell(shop, "rm b.txt; git checkout -q --detach");
  expect_no_merge(adds, "on no branch");
}

TEST_F(ScriptedWorktrees, UnmergedWorkIsDeletedOnlyByForce) {
  const auto committed = done("echo work >b.txt");
  const auto unfinished = add("shop", "echo half >c.txt; begin; say x; fail broke", {"--worktree"});
  const os::Path tree = settled(unfinished)["worktree"].get<std::string>();
  const auto idle = done("true");
  expect_refusal({"rm", committed}, 1, "unmerged work");
  expect_refusal({"rm", unfinished}, 1, "unmerged work");
  expect_refusal({"merge", unfinished}, 1, "--force");
  EXPECT_EQ(query({"clean"})["removed"].dump(), '[' + idle + ']');
  EXPECT_EQ(contents(tree / "c.txt"), "half\n");
  succeed({"rm", committed, "--force"});
  succeed({"clean", "--force"});
  EXPECT_FALSE(fs::exists(tree));
  EXPECT_EQ(shell(shop, "git branch"), "* main\n");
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
  EXPECT_EQ(query({"diff", second})["files"].size(), 1);
  EXPECT_EQ(query({"merge", second})["commits"], 2);
  EXPECT_EQ(shell(shop, "git -c core.quotepath=off ls-files"),
            "a.txt\nstep 하나1.txt\nstep 하나2.txt\n");
  EXPECT_EQ(contents(gate("set-ups")), "\n");
}

TEST_F(ScriptedWorktrees, HalfWorkOfADeletedChildIsMergedOnlyByForce) {
  const auto parent =
      done("[ $run = 1 ] || { touch half.txt; begin; say x; fail broke; }; touch b.txt");
  const auto child = add("shop", "more", {"--under", parent});
  EXPECT_EQ(settled(child)["status"], "failed");
  EXPECT_THAT(cmdq({"merge", parent}).err, HasSubstr("#2 has committed, which is unchecked"));
  succeed({"rm", child});
  EXPECT_THAT(cmdq({"merge", parent}).err, HasSubstr("left out 1 uncommitted file"));
  EXPECT_EQ(shell(shop, "ls"), "a.txt\nb.txt\n");
  expect_refusal({"rm", parent}, 1, "`cmdq merge 1 --force` brings it in");
  succeed({"merge", parent, "--force"});
  EXPECT_EQ(shell(shop, "ls"), "a.txt\nb.txt\nhalf.txt\n");
}

TEST_F(ScriptedWorktrees, TheDiffHasWhatTheCheckWroteSinceThatIsMergedToo) {
  const auto id = done("true", {"--worktree", "--check", "echo formatted >a.txt"});
  EXPECT_EQ(show(id)["result"], "checked");
  EXPECT_THAT(succeed({"diff", id}), HasSubstr("+formatted"));
}

TEST_F(ScriptedWorktrees, WorkThatCannotBeCommittedIsNamedAndKept) {
  shell(shop, "printf 'out/\\ndeps/\\n' >.gitignore; git add .; git commit -qm ignore");
  set("run.worktree_setup", "mkdir deps; touch deps/x");
  const auto report = done("mkdir out; touch out/report.md");
  const auto nested = done("git init -q lib; touch lib/x.c");
  const auto idle = done("true");
  expect_refusal({"rm", report}, 1, "/out/. Move that");
  expect_refusal({"rm", nested}, 1, "/lib/. Move that");
  EXPECT_THAT(cmdq({"merge", nested}).err, HasSubstr("such as lib/"));
  EXPECT_EQ(query({"clean"})["removed"].dump(), '[' + idle + ']');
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
  EXPECT_EQ(settled(id)["result"], "no_changes");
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

}  // namespace
}  // namespace cmdq::test
