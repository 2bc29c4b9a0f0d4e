// Nothing that exists only in a worktree is deleted unnamed.

#include "tests/e2e/worktrees.hpp"

namespace cmdq::test {
namespace {

namespace fs = std::filesystem;

class Removal : public ScriptedWorktrees {
 protected:
  std::string cleaned() { return query({"clean"})["removed"].dump(); }
  static os::Path folder_of(const json& removal) {
    return removal.at("trash").at(0).at("folder").get<std::string>();
  }
};

TEST_F(Removal, UnmergedWorkGoesOnlyByForceAndThenToTheTrash) {
  const auto committed = done("echo work >b.txt");
  const auto unfinished = add("shop", "echo half >c.txt; begin; say x; fail broke", {"--worktree"});
  const os::Path tree = settled(unfinished)["worktree"].get<std::string>();
  done("true");
  expect_refusal({"rm", committed}, 1, "unmerged work");
  expect_refusal({"rm", unfinished}, 1, "unmerged work");
  EXPECT_EQ(query({"clean"}).dump(), R"({"removed":[3],"trash":[]})");
  EXPECT_EQ(contents(tree / "c.txt"), "half\n");

  const os::Path bundle = folder_of(query({"rm", committed, "--force"})) / "commits.bundle";
  EXPECT_EQ(contents(folder_of(query({"clean", "--force"})) / "files/c.txt"), "half\n");
  EXPECT_FALSE(fs::exists(tree));
  EXPECT_EQ(shell(shop, "git branch; git worktree list | wc -l"), "* main\n1\n");
  EXPECT_EQ(
      shell(
          shop,
          "git reflog expire --expire=now --all; git gc -q --prune=now; git fetch -q " +
              bundle.string() +
              " 'refs/heads/*:refs/heads/back'$$'/*'; git show $(git branch --list 'back*'):b.txt"),
      "work\n");
}

TEST_F(Removal, AnIgnoredFileBesideMergedWorkIsNamedAndKeptForTwoWeeks) {
  ignore("out/\n");
  const auto id = done("mkdir out; echo findings >out/report.md; echo ten >>a.txt");
  EXPECT_THAT(cmdq({"merge", id}).err, HasSubstr("for 14 days: out/report.md"));
  const os::Path folder = fs::directory_iterator(home.paths().trash())->path();
  const auto tidy_after = [&](int days) {
    fs::last_write_time(folder, fs::file_time_type::clock::now() - std::chrono::days(days));
    os::run({.argv = {os::Path(CMDQ_BUILD_DIR) / "bin/cmdq-keeper", "logs", home.paths().state_dir,
                      "0", "0"}});
  };
  tidy_after(13);
  EXPECT_EQ(contents(folder / "files/out/report.md"), "findings\n");
  tidy_after(14);
  EXPECT_FALSE(fs::exists(folder));
}

TEST_F(Removal, IgnoredOutputThatIsTheOnlyWorkKeepsItsWorktreeEvenInAFolderOfTheSetUps) {
  ignore("out/\n");
  set("run.worktree_setup", "mkdir out; touch out/template.md");
  const auto id = done("echo findings >out/report.md");
  EXPECT_THAT(cmdq({"clean"}).err, HasSubstr("/out/report.md. Move that"));
  EXPECT_EQ(contents(worktree_of(id) / "out/report.md"), "findings\n");
}

TEST_F(Removal, DependenciesAndWhatTheSetUpOrTheCheckLeftKeepNothingAlive) {
  ignore("node_modules/\nout/\n");
  set("run.worktree_setup", "mkdir out; touch out/template.md .env; git init -q out/tool");
  done("true", {"--worktree", "--check", "touch out/results.xml; echo x >>out/template.md"});
  EXPECT_EQ(query({"clean"}).dump(), R"({"removed":[1],"trash":[]})");
  done("mkdir -p node_modules/a node_modules/b; touch node_modules/a/x node_modules/b/y");
  EXPECT_EQ(query({"clean"})["trash"][0]["names"].dump(), R"(["node_modules/"])");
}

TEST_F(Removal, AFileOfTheAgentsThatTheCheckRewritesStaysTheAgents) {
  ignore("out/\n");
  done("mkdir out; touch out/report.md",
       {"--worktree", "--check", "mkdir -p out; echo formatted >out/report.md"});
  EXPECT_EQ(cleaned(), "[]");
}

TEST_F(Removal, AFixByHandAfterAFailedSetUpIsMerged) {
  shell(shop, "echo wrong >deps.txt; git add .; git commit -qm deps");
  set("run.worktree_setup", "echo secret >.env; grep right deps.txt");
  const auto id = troubled("touch b.txt", "could not be prepared");
  shell(worktree_of(id), "echo right >deps.txt");
  succeed({"retry", id});
  settled(id);
  EXPECT_EQ(merge(id), "b.txt\ndeps.txt\n");
}

TEST_F(Removal, ACommitInASubmoduleIsNamedAndKeptAndTheBranchDoesNotPointAtIt) {
  shell(shop, "git -c protocol.file.allow=always submodule -q add " +
                  make_repository(gate("lib")).string() + " lib; git commit -qm lib");
  done("git submodule -q update --init");
  const auto id = done(
      "git submodule -q update --init; (cd lib; touch new.c; git add .; git commit -qm inside); "
      "touch b.txt; git add -A; git commit -qm outside");
  EXPECT_THAT(cmdq({"diff", id}).err, HasSubstr("in a submodule or a repository of its own: lib/"));
  EXPECT_EQ(merge(id), "b.txt\n");
  EXPECT_EQ(query({"clean"}).dump(), R"({"removed":[1],"trash":[]})");
  const os::Path trash = folder_of(query({"clean", "--force"}));
  EXPECT_EQ(shell(trash, "git --git-dir submodules/lib --work-tree files/lib log -1 --format=%s"),
            "inside\n");
}

TEST_F(Removal, ARepositoryThatAFailedAgentHasCommittedALinkToGoesToTheTrash) {
  settled(add("shop",
              "git init -q web; (cd web; touch index.js; git add .; git commit -qm own); "
              "git add -A; git commit -qm link; begin; say x; fail broke",
              {"--worktree"}));
  EXPECT_EQ(shell(folder_of(query({"clean", "--force"})) / "files/web", "git log --format=%s; ls"),
            "own\nindex.js\n");
}

TEST_F(Removal, ACloneIsKeptForAnyCommitThatWasMadeInItAndOtherwiseNot) {
  shell(make_repository(gate("upstream")), "git tag v1");
  done("git clone -q --depth 1 --branch v1 file://$HOME/upstream lib 2>/dev/null");
  done(
      "git clone -q ~/upstream lib; cd lib; git checkout -q --detach; git commit -q --allow-empty "
      "-m fix; "
      "git tag mine; git checkout -q main");
  EXPECT_EQ(query({"clean"}).dump(), R"({"removed":[1],"trash":[]})");
}

TEST_F(Removal, ASubmoduleMayBeMovedToACommitThatIsPublished) {
  shell(shop, "git -c protocol.file.allow=always submodule -q add " +
                  make_repository(gate("lib")).string() + " lib; git commit -qm lib");
  shell(gate("lib"), "git commit -q --allow-empty -m newer");
  EXPECT_EQ(merge(done("git submodule -q update --init --remote")), "lib\n");
}

TEST_F(Removal, WorkIsNotMergedJustBecauseThePersonHasCheckedItOut) {
  const auto id = done("touch b.txt");
  shell(shop, "git switch -q --detach cmdq/task-1");
  EXPECT_EQ(cleaned(), "[]");
  EXPECT_EQ(merge(id), "b.txt\n");
}

TEST_F(Removal, WorkThatWasSquashedOrRebasedInCountsAsMergedEvenIfItWasChangedSince) {
  const auto first = done(then_obeying("echo one >b.txt"));
  step(first, "echo two >>b.txt");
  done("echo one >c.txt; git add .; git commit -qm one; echo two >>c.txt");
  done("touch d.txt e.txt");
  shell(shop,
        "git merge -q --squash cmdq/task-1; git commit -qm squashed; git cherry-pick "
        "HEAD..cmdq/task-3; "
        "git checkout -q cmdq/task-4 -- d.txt; echo rewritten | tee b.txt >c.txt; git commit -qam "
        "later");
  EXPECT_EQ(query({"merge", first})["commits"], 0);
  EXPECT_EQ(cleaned(), "[1,2,3]");
}

TEST_F(Removal, CommitsThatOnlyTheReflogHasAndWhatWasStagedGoToTheTrash) {
  const auto id =
      done("echo first >b.txt; git add .; git commit -qm dropped; git reset -q --hard HEAD~1");
  shell(worktree_of(id), "echo staged >c.txt; git add c.txt; rm c.txt");
  const os::Path bundle = folder_of(query({"clean"})) / "commits.bundle";
  EXPECT_EQ(
      shell(shop,
            "git fetch -q " + bundle.string() +
                " 'refs/heads/*:refs/back/*'; git log --format=%s --glob=refs/back ^main | sort"),
      "What was staged\ndropped\n");
}

TEST_F(Removal, ALockedWorktreeStaysEvenByForce) {
  const auto id = done("touch b.txt");
  const os::Path tree = worktree_of(id);
  shell(shop, "git worktree lock " + tree.string());
  merge(id);
  EXPECT_THAT(cmdq({"clean", "--force"}).err, HasSubstr("is locked"));
  EXPECT_TRUE(fs::exists(tree / "b.txt"));
  shell(shop, "git worktree unlock " + tree.string());
  succeed({"clean"});
  EXPECT_FALSE(fs::exists(tree));
}

TEST_F(Removal, ACopyOfTheStoreLeavesTheOriginalsWorktreeAloneAndARestoredBackupDoesNot) {
  const auto id = done(then_obeying("touch b.txt"));
  const os::Path tree = worktree_of(id);
  merge(id);
  succeed({"stop"});
  shell(gate(""), "cp -a cmdq copy; cp -a cmdq backup");
  succeed({"start"});
  const auto next = add("shop", "touch c.txt ~/begun; await go", {"--under", id});
  await_gate("begun");

  home.environment()["CMDQ_HOME"] = gate("copy");
  expect_refusal({"merge", id}, 1, "belongs to the queue in " + gate("cmdq"));
  EXPECT_EQ(query({"clean", "--force"})["removed"].dump(), "[1]");
  home.environment()["CMDQ_HOME"] = gate("cmdq");
  EXPECT_EQ(shell(tree, "git branch --show-current; ls"), "cmdq/task-1\na.txt\nb.txt\nc.txt\n");
  open_gate("go");
  settled(next);
  merge(next);

  succeed({"stop"});
  shell(gate(""), "rm cmdq/cmdq.db*; cp backup/cmdq.db* cmdq");
  EXPECT_EQ(cleaned(), "[1]");
  EXPECT_FALSE(fs::exists(tree));
}

TEST_F(Removal, OneBrokenProjectStopsNoOthersCleanUp) {
  const auto broken = done("touch b.txt");
  settled(add("blog", "finish"));
  fs::rename(shop, gate("renamed"));
  const os::Finished finished = cmdq({"clean"});
  EXPECT_EQ(finished.out, "Deleted 1 finished task.\n");
  EXPECT_THAT(finished.err, ::testing::ContainsRegex("kept #1.*no longer at"));
  EXPECT_TRUE(fs::exists(folder_of(query({"rm", broken, "--force"})) / "files/b.txt"));
}

TEST_F(Removal, DeletingATaskDeletesItsSnapshotsAndNoOthers) {
  const auto copies = [&] {
    return shell(shop, "find " + home.paths().state_dir.string() +
                           " -name $(echo private | git hash-object --stdin | cut -c3-) | wc -l");
  };
  shell(shop, "echo private >private.txt");
  const auto first = done("touch b.txt", {});
  shell(shop, "rm private.txt");
  const auto second = done("echo work >c.txt", {});
  EXPECT_EQ(copies(), "1\n");
  succeed({"rm", first});
  EXPECT_EQ(copies(), "0\n");
  EXPECT_THAT(succeed({"diff", second}), HasSubstr("+work"));
}

}  // namespace
}  // namespace cmdq::test
