// What `diff` shows is what `merge` lands, and that is the task's own work.

#include "tests/e2e/worktrees.hpp"

namespace cmdq::test {
namespace {

using Landing = ScriptedWorktrees;
using ::testing::AllOf;

TEST_F(Landing, WhatIsInTheWayRefusesTheMergeAndChangesNothing) {
  ignore("c.txt\n");
  const auto id = done("echo theirs >a.txt");
  const auto adds = done("echo theirs >b.txt; echo theirs >c.txt; git add -f c.txt");
  const auto expect_no_merge = [&](const std::string& task, const std::string& cause) {
    const std::string state =
        "git rev-parse main; git status --short; git stash list; cat *.txt; ls -I 'cmdq-l*' .git";
    const std::string before = shell(shop, state);
    expect_refusal({"merge", task}, 1, cause);
    EXPECT_EQ(shell(shop, state), before);
  };
  shell(shop, "echo mine >a.txt");
  expect_no_merge(id, "uncommitted changes to a.txt");
  shell(shop, "git commit -qam mine; echo mine >b.txt");
  expect_no_merge(id, "conflicts with main in a.txt");
  expect_no_merge(adds, "b.txt");
  shell(shop, "mv b.txt c.txt");
  expect_no_merge(adds, "c.txt");
  shell(shop, "rm c.txt; GIT_SEQUENCE_EDITOR='sed -i s/pick/edit/' git rebase -qi HEAD~1");
  expect_no_merge(adds, "in the middle of a rebase on main");
}

TEST_F(Landing, TheDiffOfAnyStepOfAChainIsAllThatItsMergeLands) {
  const auto first = done(then_obeying("touch one.txt"), {"--worktree", "--check", "true"});
  step(first, "touch two.txt", {"--check", "true"});
  EXPECT_THAT(cmdq({"diff", first}).err, HasSubstr("the work of #1, #2"));
  EXPECT_EQ(merge(first), "one.txt\ntwo.txt\n");
  EXPECT_EQ(query({"diff", first})["merged"], true);
}

TEST_F(Landing, WorkLandsOnTheBranchOnWhichItBeganWhereverThePersonIsNow) {
  shell(shop, "git switch -qc feature; touch unfinished.txt; git add .; git commit -qm unfinished");
  const auto id = done("touch b.txt");
  shell(shop, "git switch -q main");
  EXPECT_EQ(show(id)["target_branch"], "feature");
  EXPECT_EQ(merge(id, "feature"), "b.txt\n");
  EXPECT_EQ(shell(shop, "git status --short; ls"), "a.txt\n");
}

TEST_F(Landing, ADeletedTargetIsNamedAndAnotherGetsOnlyTheTasksOwnWork) {
  shell(shop, "git switch -qc feature; touch unfinished.txt; git add .; git commit -qm unfinished");
  const auto id = done("touch b.txt; git add .; git commit -qm \"the agent's\"");
  shell(shop, "git switch -q main; git branch -qD feature");
  expect_refusal({"merge", id}, 1, "no branch feature");
  expect_refusal({"merge", id, "--into", "main~0"}, 1, "no branch main~0");
  EXPECT_EQ(merge(id, "main", {"--into", "main"}), "b.txt\n");
  EXPECT_EQ(shell(shop, "git log --format=%s"), "the agent's\nfirst\n");
  EXPECT_EQ(query({"clean"})["removed"].dump(), "[1]");
}

TEST_F(Landing, ACommitThatThePersonHasTakenBackDoesNotReturnWithTheTask) {
  shell(shop, "echo password >oops.txt; git add .; git commit -qm oops");
  const auto id = done(then_obeying("touch b.txt"));
  shell(shop, "git reset -q --hard HEAD~1");
  EXPECT_EQ(merge(id), "b.txt\n");
  shell(shop, "echo edited >b.txt; git commit -qam edited");
  succeed({"reply", id, "touch c.txt"});
  settled(id);
  EXPECT_EQ(merge(id), "c.txt\n");
  EXPECT_EQ(history_of(), "a.txt\nb.txt\nc.txt\n");
}

TEST_F(Landing, AMergeThatThePersonHasUndoneCanBeMadeAgain) {
  const auto id = done("touch b.txt");
  merge(id);
  shell(shop, "git reset -q --hard HEAD~1");
  EXPECT_EQ(query({"clean"})["removed"].size(), 0);
  EXPECT_EQ(merge(id), "b.txt\n");
}

TEST_F(Landing, AStepThatFailedItsCheckStaysOutThoughItsAgentCommitted) {
  set("run.check_rounds", "0");
  const auto first = done(then_obeying("touch good.txt"));
  const auto second =
      step(first, "touch bad.txt; git add .; git commit -qm bad", {"--check", "false"});
  ASSERT_EQ(show(second)["status"], "needs_input");
  EXPECT_THAT(cmdq({"diff", first}).err, HasSubstr("as unfinished or deleted: the work of #2"));
  // A forced merge that is refused must not make it count as finished.
  shell(shop, "touch bad.txt");
  expect_refusal({"merge", second, "--force"}, 1, "bad.txt");
  shell(shop, "rm bad.txt");
  EXPECT_EQ(merge(first, "main", {"--force"}), "good.txt\n");
  expect_refusal({"merge", second}, 1, "--force");
  expect_refusal({"merge", second, "--force"}, 1, "--no-check");
  EXPECT_EQ(merge(second, "main", {"--force", "--no-check"}), "bad.txt\n");
}

TEST_F(Landing, AReplyDoesNotTakeAlongWhatAFailedStepHasLeft) {
  const auto first = done(then_obeying("touch one.txt"));
  const auto second = step(first, "touch half.txt; begin; say x; fail broke");
  succeed({"reply", first, "touch more.txt"});
  ASSERT_EQ(settled(first)["status"], "done");
  EXPECT_EQ(merge(first), "more.txt\none.txt\n");
  EXPECT_THAT(history_of(), Not(HasSubstr("half")));
  EXPECT_EQ(merge(second, "main", {"--force"}), "half.txt\n");
}

TEST_F(Landing, ADeletedStepIsNeitherMergedNorBuiltOn) {
  const auto first = done(then_obeying("echo one >list.txt"));
  const auto second = step(first, "echo two >>list.txt; touch two.txt");
  EXPECT_THAT(cmdq({"rm", second}).err, HasSubstr("will not be merged"));
  const auto third = step(first, "echo three >>list.txt; touch half.txt; begin; say x; fail broke");
  succeed({"rm", third});
  step(first, "echo four >>list.txt");
  EXPECT_EQ(merge(first, "main", {"--force"}), "list.txt\n");
  EXPECT_EQ(contents(shop / "list.txt"), "one\nfour\n");
  EXPECT_EQ(history_of(), "a.txt\nlist.txt\n");
}

TEST_F(Landing, AStepThatBuildsOnADeletedOneIsRefusedWithTheCause) {
  const auto first = done(then_obeying("touch one.txt"));
  const auto second = step(first, "echo two >two.txt");
  step(first, "echo three >>two.txt");
  succeed({"rm", second});
  expect_refusal({"merge", first}, 1, "the work of #3 builds on that of #2");
}

TEST_F(Landing, WhatTheSetUpPutThereStaysOutOfTheHistoryWhoeverCommitsIt) {
  set("run.worktree_setup", "echo secret >.env; echo local >>a.txt");
  const auto id = done(
      "git add -A; git commit -qm everything; touch feature; echo more >>.env; git add -A; "
      "git commit -qm feature");
  EXPECT_THAT(show(id)["warnings"].dump(), HasSubstr("the set-up's, though changed since: .env"));
  EXPECT_EQ(history_of("cmdq/task-1"), "a.txt\nfeature\n");
  EXPECT_EQ(merge(id), "feature\n");
  EXPECT_EQ(shell(shop, "git log --format=%s"), "feature\nfirst\n");

  set("run.worktree_setup", "echo secret >.env; git add -A; git commit -qm set-up");
  EXPECT_EQ(merge(done("touch other")), "other\n");
  EXPECT_THAT(history_of(), Not(HasSubstr(".env")));
}

TEST_F(Landing, AnIgnoredSourceFileIsNamedBeforeItIsLeftOutAndBuildOutputIsNot) {
  ignore("lib/\nbuild/\n__pycache__/\n");
  shell(shop, "touch Makefile; git add .; git commit -qm make");
  const auto id = done(
      "mkdir -p src/lib src/build build __pycache__; "
      "touch src/main.py src/lib/util.py src/build/steps.py build/app __pycache__/x",
      {"--worktree", "--check", "mkdir -p src/lib && touch src/lib/coverage.xml"});
  const std::string naming = "as ignored by git: src/build/steps.py, src/lib/util.py";
  EXPECT_THAT(succeed({"show", id}), HasSubstr(naming + '\n'));
  EXPECT_THAT(cmdq({"diff", id}).err, HasSubstr(naming + '\n'));
  EXPECT_THAT(on_terminal({"merge", id}, "n\n").out,
              AllOf(HasSubstr(naming + ". "), HasSubstr("[y/N]")));
  EXPECT_EQ(history_of(), ".gitignore\nMakefile\na.txt\n");
  EXPECT_EQ(query({"merge", id})["left_out"][1].dump(),
            R"({"cause":"ignored","path":"src/lib/util.py"})");
}

TEST_F(Landing, WhatThePersonCommitsOnTheBranchLandsAndWhatTheyLeaveUncommittedIsNamed) {
  const auto id = done("touch b.txt");
  shell(worktree_of(id), "touch fix.txt; git add .; git commit -qm fix; touch notes.txt");
  EXPECT_THAT(cmdq({"diff", id}).err, HasSubstr("as uncommitted: notes.txt"));
  EXPECT_EQ(merge(id), "b.txt\nfix.txt\n");
  expect_refusal({"rm", id}, 1, "`cmdq merge 1 --force` brings it in");
  succeed({"merge", id, "--force"});
  EXPECT_EQ(shell(shop, "ls"), "a.txt\nb.txt\nfix.txt\nnotes.txt\n");
}

TEST_F(Landing, AnAgentCanMergeTheTargetInItself) {
  const auto id = done(then_obeying("sed -i s/one/theirs/ a.txt"));
  shell(shop, "sed -i s/one/mine/ a.txt; touch mine.txt; git add .; git commit -qm mine");
  expect_refusal({"merge", id}, 1, "`cmdq merge 1 --fix`");
  succeed(
      {"reply", id,
       "git merge main; git show main:a.txt | sed s/mine/both/ >a.txt; git commit -qam merged"});
  ASSERT_EQ(settled(id)["status"], "done") << reason(id);
  EXPECT_EQ(merge(id), "a.txt\n");
  EXPECT_EQ(shell(shop, "head -1 a.txt; ls"), "both\na.txt\nmine.txt\n");
}

TEST_F(Landing, AnAgentMayRebaseOnTheTargetAndAmendEarlierSteps) {
  const auto first = done(then_obeying("echo one >one.txt"));
  shell(shop, "touch mine.txt; git add .; git commit -qm mine");
  step(first, "git rebase -q main; echo better >one.txt; git commit -qa --amend -m amended");
  EXPECT_EQ(merge(first), "one.txt\n");
  EXPECT_EQ(shell(shop, "cat one.txt; ls"), "better\na.txt\nmine.txt\none.txt\n");
}

TEST_F(Landing, ThePersonsGitSettingsDoNotChangeWhatLands) {
  shell(shop,
        "git config branch.main.mergeOptions '--squash --no-commit'; git config merge.ff only; "

        "git config status.showUntrackedFiles no; git config core.logAllRefUpdates false; "
        "git config core.ignoreStat true; git config log.showSignature true; git tag main");
  const auto first = done("touch b.txt; echo ten >>a.txt");
  const auto second = done("touch c.txt");
  EXPECT_EQ(merge(first), "a.txt\nb.txt\n");
  EXPECT_EQ(merge(second), "c.txt\n");
  EXPECT_EQ(shell(shop, "git status --short; ls; tail -1 a.txt"), "a.txt\nb.txt\nc.txt\nten\n");
}

TEST_F(Landing, AMergeDriverDropsNoChange) {
  shell(shop,
        "echo 'a.txt merge=ours' >.gitattributes; git add .; git commit -qm ours; "
        "git config merge.ours.driver true; git config merge.default union");
  const auto id = done("sed -i s/two/2/ a.txt");
  const auto clashes = done("echo theirs >b.txt");
  shell(shop, "sed -i s/nine/9/ a.txt; echo mine >b.txt; git add .; git commit -qm mine");
  EXPECT_EQ(merge(id), "a.txt\n");
  EXPECT_EQ(shell(shop, "grep '[0-9]' a.txt"), "2\n9\n");
  expect_refusal({"merge", clashes}, 1, "conflicts with main in b.txt");
}

TEST_F(Landing, AStepThatTakesLandedWorkBackLandsTooHoweverThatWasMerged) {
  for (const std::string merging :
       {"", "git merge -q --squash cmdq/task-2; git commit -qm squashed"}) {
    SCOPED_TRACE(merging);
    const auto id = done(then_obeying(
        "touch f$$; git add .; git commit -qm feature; echo DEBUG >>a.txt; git commit -qam debug"));
    shell(shop, "sed -i 's/^one/one more/' a.txt; git commit -qam mine; " + merging);
    succeed({"merge", id});
    succeed({"reply", id, "sed -i /DEBUG/d a.txt"});
    settled(id);
    expect_refusal({"rm", id}, 1, "unmerged work");
    EXPECT_EQ(merge(id), "a.txt\n");
    EXPECT_THAT(contents(shop / "a.txt"), Not(HasSubstr("DEBUG")));
  }
}

TEST_F(Landing, WorkThatHasLandedIsThePersonsAndOnlyAPlainChangeTakesItBack) {
  const auto id = done(then_obeying("touch b.txt"));
  merge(id);
  succeed({"reply", id, "git reset -q --hard HEAD~1"});
  EXPECT_THAT(settled(id)["reason"].dump(), HasSubstr("would take your commits back"));
  succeed({"reply", id, "git reset -q --hard main; rm b.txt"});
  settled(id);
  EXPECT_EQ(merge(id), "b.txt\n");
  EXPECT_EQ(shell(shop, "ls"), "a.txt\n");
}

TEST_F(Landing, WhatIsAmendedAwayStaysOutOfTheHistoryUnlessThatStepIsDeleted) {
  const std::string amend = "git rm -q key; git commit -q --amend -m 'without the key'";
  const auto id = done(then_obeying("touch f key; git add .; git commit -qm both"));
  step(id, amend);
  merge(id);
  EXPECT_EQ(shell(shop, "git log --format=%s"), "without the key\nfirst\n");

  const auto other = done(then_obeying("touch g key; git add .; git commit -qm both"));
  const auto child = step(other, amend);
  shell(shop, "git reflog expire --expire=now --all; git gc -q --prune=now");
  succeed({"rm", child});
  EXPECT_EQ(merge(other), "g\nkey\n");
  succeed({"clean"});
  EXPECT_EQ(shell(shop, "git for-each-ref --format='%(refname)'"), "refs/heads/main\n");
}

TEST_F(Landing, ATrackedFileThatTheSetUpTouchesLandsOnlyAsTheAgentLeavesIt) {
  set("run.worktree_setup", "echo token >>a.txt");
  merge(
      done("git commit -qam oops; git checkout -q HEAD~1 -- a.txt; touch f; git add -A; git commit "
           "-qm f"));
  EXPECT_THAT(shell(shop, "git log -p"), Not(HasSubstr("token")));

  const auto id = done("echo dependency >>a.txt; git commit -qam lock",
                       {"--worktree", "--check", "echo checked >>a.txt"});
  EXPECT_EQ(merge(id), "a.txt\n");
  EXPECT_THAT(contents(shop / "a.txt"), HasSubstr("dependency"));
}

TEST_F(Landing, ARepairWorksAfterTheTargetWasRewrittenAndRenamed) {
  shell(shop, "touch kept.txt dropped.txt; git add .; git commit -qm base");
  const auto id =
      done("if [ $run = 1 ]; then sed -i s/one/theirs/ a.txt; else echo both >a.txt; fi");
  shell(shop,
        "git rm -q dropped.txt; git commit -q --amend -m reworded; git branch -m trunk; "
        "sed -i s/one/mine/ a.txt; git commit -qam mine");
  succeed({"merge", id, "--into", "trunk", "--fix"});
  EXPECT_EQ(settled(id)["merged_into"], "trunk") << reason(id);
  EXPECT_EQ(history_of("trunk") + contents(shop / "a.txt"), "a.txt\nkept.txt\nboth\n");
}

TEST_F(Landing, AnAgentCanMergeInATargetThatWasRewrittenAndRenamed) {
  shell(shop, "touch kept.txt dropped.txt; git add .; git commit -qm base");
  const auto id = done(then_obeying("sed -i s/one/theirs/ a.txt"));
  shell(shop,
        "git rm -q dropped.txt; git commit -q --amend -m reworded; git branch -m trunk; "
        "sed -i s/one/mine/ a.txt; git commit -qam mine");
  EXPECT_THAT(cmdq({"merge", id, "--into", "trunk"}).err, HasSubstr("conflicts with trunk"));
  succeed(
      {"reply", id,
       "git merge trunk; git show trunk:a.txt | sed s/mine/both/ >a.txt; git commit -qam merged"});
  ASSERT_EQ(settled(id)["status"], "done") << reason(id);
  EXPECT_EQ(merge(id, "trunk"), "a.txt\n");
  EXPECT_EQ(history_of("trunk"), "a.txt\nkept.txt\n");
}

TEST_F(Landing, AMergeLeavesWhatThePersonIsCommittingInTheWorktreeAlone) {
  const auto id = done("touch b.txt");
  const os::Path tree = worktree_of(id);
  // The lock is as a git leaves it while it waits for an editor.
  const std::string lock = "$(git rev-parse --git-path index).lock";
  shell(tree,
        "echo staged >s; git add s; echo edited >s; cp $(git rev-parse --git-path index) " + lock);
  EXPECT_EQ(merge(id), "b.txt\n");
  EXPECT_EQ(shell(tree, "rm " + lock + "; git status --short"), "AM s\n");
}

TEST_F(Landing, ATargetThatIsCheckedOutInAnotherWorktreeMovesWithItsFiles) {
  const auto id = done("touch b.txt");
  shell(shop, "git switch -qc other; git worktree add -q ../second main");
  merge(id);
  EXPECT_EQ(shell(gate("second"), "git status --short; ls"), "a.txt\nb.txt\n");
  EXPECT_EQ(shell(shop, "git status --short; ls"), "a.txt\n");
}

}  // namespace
}  // namespace cmdq::test
