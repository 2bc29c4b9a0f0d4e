// Where an agent leaves git: its work is brought back if that is certain, or the task needs you.

#include "tests/e2e/worktrees.hpp"

namespace cmdq::test {
namespace {

class AgentsGit : public ScriptedWorktrees {
 protected:
  AgentsGit() {
    shell(shop,
          "git switch -qc release; echo release >a.txt; touch release.txt; git add .; "
          "git commit -qm release; git switch -q main");
  }
};

TEST_F(AgentsGit, AnAgentThatWentBackToCompareIsBroughtBackBeforeTheCheck) {
  const auto id = done("touch b.txt; git add .; git commit -qm work; git checkout -q HEAD~1",
                       {"--worktree", "--check", "test -e b.txt"});
  EXPECT_EQ(show(id)["runs"], 1);
  EXPECT_EQ(merge(id), "b.txt\n");
}

TEST_F(AgentsGit, WorkThatGoesOnFromTheBranchIsBroughtBackAndNoOtherBranchMoves) {
  int number = 0;
  for (const std::string leave :
       {"git switch -qc mine", "git checkout -q --detach", "git branch -m renamed"}) {
    SCOPED_TRACE(leave);
    const std::string name = std::to_string(++number);
    const auto numbered = [&](const std::string& text) {
      return text::replace_all(text, "@", name);
    };
    const auto id = done(leave + numbered("; touch c@; git add .; git commit -qm own; touch u@"));
    EXPECT_EQ(merge(id), numbered("c@\nu@\n"));
  }
  EXPECT_EQ(shell(shop, "git log -1 --format=%s mine; git log -1 --format=%s renamed"),
            "own\nown\n");
}

TEST_F(AgentsGit, ABranchThatDiffersOnlyByTheSetUpsFilesIsNotNamedAsLeftOut) {
  set("run.worktree_setup", "echo secret >.env");
  const auto id = done("git switch -qc mine; touch b.txt; git add -A; git commit -qm all");
  EXPECT_EQ(show(id)["warnings"].dump(), "[]");
  EXPECT_EQ(query({"diff", id})["left_out"].dump(), "[]");
}

TEST_F(AgentsGit, WorkOnThePersonsBranchIsNeitherCommittedNorMerged) {
  const std::string release = shell(shop, "git rev-parse release");
  const auto id =
      troubled(then_obeying("git switch -q release; touch b.txt"), "on the branch release");
  expect_refusal({"merge", id, "--force"}, 1, "on the branch release");
  expect_refusal({"rm", id}, 1, "on the branch release");
  EXPECT_EQ(shell(shop, "git rev-parse release"), release);

  succeed({"reply", id, "git switch -q cmdq/task-1"});
  EXPECT_EQ(settled(id)["status"], "done");
  EXPECT_EQ(merge(id), "b.txt\n");
}

TEST_F(AgentsGit, AnOperationThatIsLeftHalfDoneNeedsThePersonAndNoMarkerLands) {
  const std::string clash = "echo own >a.txt; git commit -qam own; ";
  for (const auto& [commands, cause] :
       {std::pair(clash + "git merge release", "a merge"),
        {clash + "git merge release; git add -A", "a merge"},
        {clash + "git rebase release", "a rebase"},
        {clash + "git cherry-pick release", "a cherry-pick"},
        {clash + "git merge --squash release", "resolving a conflict"},
        {clash + "git format-patch -1 --stdout release | git am", "a `git am`"},
        {clash + "echo later >a.txt; git commit -qam later; git revert HEAD~1", "a revert"},
        {clash + "git bisect start", "a bisection"}}) {
    SCOPED_TRACE(commands);
    const auto id = troubled("{ " + commands + "; } >&2", std::string("in the middle of ") + cause);
    expect_refusal({"merge", id, "--force"}, 1, cause);
  }
  EXPECT_EQ(shell(shop, "git log --format=%s"), "first\n");
}

TEST_F(AgentsGit, CommitsOfAnotherBranchLandOnlyIfThePersonSaysSo) {
  const auto id = troubled("git merge -q release; touch b.txt", "commits of release");
  succeed({"accept", id});
  EXPECT_EQ(merge(id), "a.txt\nb.txt\nrelease.txt\n");
}

TEST_F(AgentsGit, ABackupBranchOrAPushDoesNotMakeItsOwnCommitsForeign) {
  shell(shop, "git init -q --bare ../origin; git remote add origin " + gate("origin"));
  const auto id = done(
      "touch b.txt; git add .; git commit -qm own; git branch backup; git tag v1; "
      "git push -q origin HEAD:proposal");
  EXPECT_EQ(merge(id), "b.txt\n");
}

TEST_F(AgentsGit, AResetBehindItsBaseNeedsThePersonAndAnAmendedBaseDoesNot) {
  shell(shop, "touch mine.txt; git add .; git commit -qm mine");
  troubled("git reset -q --hard HEAD~1; touch b.txt", "would take your commits back");
  EXPECT_EQ(merge(done("touch c.txt; git add .; git commit -q --amend -m amended")), "c.txt\n");
  EXPECT_EQ(shell(shop, "git log --format=%s | tail -2"), "mine\nfirst\n");
}

TEST_F(AgentsGit, ASquashOntoATargetThatHasMovedTakesNothingBackUnasked) {
  const auto id = done(then_obeying("touch b.txt"));
  shell(shop, "touch landed.txt; git add .; git commit -qm landed");
  succeed({"reply", id, "git reset -q --soft main; git commit -qm squashed"});
  EXPECT_EQ(settled(id)["status"], "needs_input");
  EXPECT_THAT(reason(id), HasSubstr("would take those back"));
}

TEST_F(AgentsGit, PullingTheTargetsUpstreamIsFineAndBringsNothingAlong) {
  shell(shop, "git clone -q . ../origin; git remote add origin " + gate("origin") +
                  "; cd ../origin; touch upstream.txt; git add .; git commit -qm upstream");
  EXPECT_EQ(
      merge(done("touch b.txt; git add .; git commit -qm own; git pull -q --rebase origin main")),
      "b.txt\n");
}

TEST_F(AgentsGit, WorkThatIsPutAsideIsNamedAndAnExperimentThatIsDeletedIsNot) {
  const std::string commit = "touch b$$.txt; git add .; git commit -qm side; ";
  troubled("touch b.txt; git stash -qu", "put work aside in the stash");
  troubled("git switch -qc fix; echo x >>a.txt; git stash -q", "put work aside in the stash");
  troubled("git switch -qc side; " + commit + "git switch -q -", "aside in the branch side");
  troubled(commit + "git branch moved; git reset -q --hard HEAD~1", "aside in the branch moved");
  troubled("git checkout -q --detach; " + commit + "git switch -q -", "aside in the commit");
  done("git switch -qc scratch; " + commit + "git switch -q -; git branch -qD scratch");
  const auto id = done("git switch -q release; " + commit + "git switch -q -; touch c.txt");
  EXPECT_THAT(cmdq({"diff", id}).err, HasSubstr("put aside by the agent: the branch release\n"));
}

TEST_F(AgentsGit, WorkInAWorktreeOfItsOwnIsNamedButThePersonsWorktreeIsNot) {
  troubled("git worktree add -q inner; touch inner/b.txt", "/inner");
  troubled(
      "git worktree add -q ~/outer; begin; say ~/outer; cd ~/outer; touch b.txt; git add .; git "
      "commit -qm b",
      gate("outer"));
  const auto id = add("shop", "touch ~/begun c.txt; await go; finish", {"--worktree"});
  await_gate("begun");
  shell(shop, "git worktree add -q ../persons; touch ../persons/theirs.txt");
  open_gate("go");
  EXPECT_EQ(settled(id)["status"], "done");
}

TEST_F(AgentsGit, APathMayChangeItsType) {
  shell(shop, "mkdir docs lib; touch config docs/x lib/y; git add .; git commit -qm more");
  const auto id = done(
      "rm -r config docs; mkdir config; echo 1 >config/main; echo 2 >docs; mv lib real; ln -s real "
      "lib");
  succeed({"merge", id});
  EXPECT_THAT(files_in_diff(id), HasSubstr("config/main\n"));
  EXPECT_EQ(shell(shop, "git status --short; git ls-files"),
            "a.txt\nconfig/main\ndocs\nlib\nreal/y\n");
}

TEST_F(AgentsGit, AChangeThatGitIsToldToOverlookIsStillWork) {
  for (const std::string flag : {"assume-unchanged", "skip-worktree"}) {
    EXPECT_EQ(merge(done("git update-index --" + flag + " a.txt; echo more >>a.txt")), "a.txt\n");
  }
}

TEST_F(AgentsGit, AFolderThatAToolHasMadeARepositoryLandsAsFiles) {
  const auto id = done(
      "git init -q web; cd web; mkdir node_modules; touch index.js node_modules/x; "
      "echo node_modules >.gitignore; git add .; git commit -qm scaffold; cd ..; git add -A; git "
      "commit -qm web");
  EXPECT_EQ(merge(id), "web/.gitignore\nweb/index.js\n");
  EXPECT_EQ(history_of(), "a.txt\nweb/.gitignore\nweb/index.js\n");
  EXPECT_EQ(shell(home.paths().trash(), "ls -A */files/web | grep git"), ".git\n");
}

TEST_F(AgentsGit, AWorktreeWhoseLinkToGitIsGoneNeedsThePersonAndIsKept) {
  const auto id = troubled("rm .git; git init -q; touch b.txt", "no longer a worktree");
  expect_refusal({"rm", id}, 1, "no longer a worktree");
  const os::Path trash = query({"rm", id, "--force"})["trash"][0]["folder"].get<std::string>();
  EXPECT_TRUE(std::filesystem::exists(trash / "files/b.txt"));
  EXPECT_EQ(shell(shop, "git worktree list | wc -l"), "1\n");
}

}  // namespace
}  // namespace cmdq::test
