// A change of several steps is locked, verified, and finished or undone after a kill.

#include <csignal>

#include "tests/e2e/worktrees.hpp"

namespace cmdq::test {
namespace {

namespace fs = std::filesystem;

class Recovery : public ScriptedWorktrees {
 protected:
  // While ~/slow exists, the filter of *.big notes its git's process id, and waits.
  void add_slow_filter(const std::string& direction) {
    os::write_file(gate("filter.sh"), "cd " + gate("") + R"(
      [ ! -e slow ] || echo $1 >git.pid
      while [ -e slow ]; do sleep 0.02; done
      exec cat)");
    shell(shop,
          "echo '*.big filter=slow' >.gitattributes; git add .; git commit -qm filter; git config "
          "filter.slow." +
              direction + " 'exec sh " + gate("filter.sh") + " $PPID'");
  }

  // Returns the process ids of a merge that is half way through the checkout's files, and its git.
  std::pair<pid_t, pid_t> merge_half_way() {
    add_slow_filter("smudge");
    done("echo ten >>a.txt; mkdir b; touch b/new.txt; echo large >c.big; touch d.txt");
    open_gate("slow");
    const pid_t merge = in_background({"merge", "1"}, "merge.out");
    const pid_t git = await_pid("git.pid");
    EXPECT_TRUE(fs::exists(shop / "b/new.txt"));
    return {merge, git};
  }
};

TEST_F(Recovery, TwoMergesThatOverlapBothLand) {
  const auto left = done("touch left.txt");
  const auto right = done("touch right.txt");
  shell(shop, "touch mine.txt; git add .; git commit -qm mine");
  wrap_git(R"(case "$*" in *"read-tree --dry-run"*)
    if mkdir ~/first 2>/dev/null; then until [ -e ~/go ]; do sleep 0.02; done; fi
  esac)");
  const pid_t first = in_background({"merge", left}, "left.out");
  await_gate("first");
  const pid_t second = in_background({"merge", right}, "right.out");
  eventually("the second to wait for the first", [&] {
    return text::contains(contents("/proc/locks"),
                          "-> FLOCK  ADVISORY  WRITE " + std::to_string(second));
  });
  open_gate("go");
  EXPECT_EQ(os::wait_for_exit(first), 0);
  EXPECT_EQ(os::wait_for_exit(second), 0);
  EXPECT_EQ(shell(shop, "git status --short; ls"), "a.txt\nleft.txt\nmine.txt\nright.txt\n");
}

TEST_F(Recovery, ACommitThatThePersonMakesDuringAMergeIsNotLost) {
  const auto id = done("touch b.txt");
  wrap_git(R"(case "$*" in *"read-tree -m -u"*)
    mkdir ~/once 2>/dev/null && /usr/bin/git -C ~/shop commit -q --allow-empty -m meanwhile
  esac)");
  expect_refusal({"merge", id}, 1, "was not merged");
  EXPECT_EQ(shell(shop, "git status --short; ls; git log -1 --format=%s"), "a.txt\nmeanwhile\n");
  EXPECT_EQ(merge(id), "b.txt\n");
}

TEST_F(Recovery, AMergeThatGitOnlyPretendsToMakeIsNoSuccess) {
  const auto id = done("touch b.txt");
  wrap_git(R"(case "$*" in *"update-ref"*refs/heads/main*) exit 0; esac)");
  expect_refusal({"merge", id}, 1, "has not moved");
  EXPECT_EQ(shell(shop, "git status --short; ls"), "a.txt\n");
}

TEST_F(Recovery, AfterCtrlCTheNextMergeCompletesIt) {
  const auto [merge, git] = merge_half_way();
  ::kill(merge, SIGINT);
  os::wait_for_exit(merge);
  eventually("its git to end", [process = git] { return !is_alive(process); });
  fs::remove(gate("slow"));
  succeed({"merge", "1"});
  EXPECT_EQ(shell(shop, "git status --short; ls; cat c.big"), "a.txt\nb\nc.big\nd.txt\nlarge\n");
}

TEST_F(Recovery, AfterAKillAnyCommandUndoesTheMergeAndKeepsWhatThePersonHasDoneSince) {
  const auto [merge, git] = merge_half_way();
  ::kill(merge, SIGSTOP);
  ::kill(git, SIGKILL);
  ::kill(merge, SIGKILL);
  os::wait_for_exit(merge);
  fs::remove(gate("slow"));
  shell(shop, "printf lar >c.big; echo mine >d.txt");
  EXPECT_THAT(cmdq({"list"}).err, HasSubstr("is now as it was"));
  EXPECT_EQ(shell(shop, "git add d.txt; git status --short; ls"), "A  d.txt\na.txt\nd.txt\n");
}

TEST_F(Recovery, AMergeWhoseGitIsKilledUndoesItself) {
  const auto [merge, git] = merge_half_way();
  ::kill(git, SIGKILL);
  fs::remove(gate("slow"));
  EXPECT_EQ(os::wait_for_exit(merge), 1);
  EXPECT_EQ(shell(shop, "git add -A; git status --short; ls"), "a.txt\n");
}

TEST_F(Recovery, ACommitWhoseGitIsKilledIsMadeAgain) {
  add_slow_filter("clean");
  // The snapshots filter the file too, so only the commit's git is held up.
  wrap_git(R"(case "$GIT_OBJECT_DIRECTORY:$*" in :*"update-index --add"*)
    mkdir ~/once 2>/dev/null && touch ~/slow
  esac)");
  const auto id = add("shop", "echo large >c.big; finish", {"--worktree"});
  ::kill(await_pid("git.pid"), SIGKILL);
  fs::remove(gate("slow"));
  EXPECT_EQ(settled(id)["status"], "done");
  EXPECT_EQ(merge(id), "c.big\n");
}

TEST_F(Recovery, ALockThatTheAgentsGitLeftBehindIsCleared) {
  EXPECT_EQ(merge(done("touch b.txt $(git rev-parse --git-path index.lock)")), "b.txt\n");
}

TEST_F(Recovery, ACheckoutThatWasCutOffIsMadeAgainOnTheSameBranch) {
  add_slow_filter("smudge");
  shell(shop, "echo large >c.big; git add .; git commit -qm large");
  open_gate("slow");
  const auto id = add("shop", "cp c.big d.txt; finish", {"--worktree"});
  ::kill(-::getpgid(await_pid("git.pid")), SIGKILL);
  fs::remove(gate("slow"));
  EXPECT_EQ(settled(id)["branch"], "cmdq/task-1");
  EXPECT_EQ(merge(id), "d.txt\n");
}

TEST_F(Recovery, WhatASetUpThatWasCutOffHasLeftIsNotTakenForWork) {
  set("run.worktree_setup", "[ -e ~/begun ] || { echo secret >.env; touch ~/begun; sleep 600; }");
  const auto id = add("shop", "touch b.txt; finish", {"--worktree"});
  await_gate("begun");
  succeed({"cancel", id});
  succeed({"retry", id});
  settled(id);
  EXPECT_EQ(merge(id), "b.txt\n");
}

TEST_F(Recovery, ARemovalThatWasCutOffIsFinishedAndStillNamesTheTrash) {
  ignore("out/\n");
  const auto id = done("mkdir out; touch out/report.md b.txt");
  wrap_git(
      R"(case "$*" in *"worktree remove"*) mkdir ~/once 2>/dev/null && kill -KILL $PPID && exit; esac)");
  EXPECT_EQ(cmdq({"rm", id, "--force"}).code, 128 + SIGKILL);
  EXPECT_THAT(cmdq({"clean"}).err, HasSubstr("commits.bundle, out/report.md"));
  EXPECT_EQ(shell(shop, "git branch; git worktree list | wc -l"), "* main\n1\n");
  EXPECT_EQ(shell(home.paths().worktrees(), "find . -name 'shop-task*'"), "");
}

TEST_F(Recovery, TwoQueuesGetABranchEachForTheirFirstTasks) {
  const std::string first_home = home.environment()["CMDQ_HOME"];
  for (const std::string& queue : {gate("other"), first_home}) {
    home.environment()["CMDQ_HOME"] = queue;
    succeed({"pause"});
    add("shop", "touch " + os::Path(queue).filename().string() + ".txt; finish", {"--worktree"});
  }
  for (const auto& [queue, branch] :
       {std::pair(gate("other"), "cmdq/task-1"), {first_home, "cmdq/task-1-2"}}) {
    home.environment()["CMDQ_HOME"] = queue;
    succeed({"unpause"});
    EXPECT_EQ(settled("1")["branch"], branch);
  }
  for (const std::string& queue : {gate("other"), first_home}) {
    home.environment()["CMDQ_HOME"] = queue;
    EXPECT_EQ(merge("1"), os::Path(queue).filename().string() + ".txt\n");
    succeed({"stop"});
  }
}

TEST_F(Recovery, RemovingATaskThatNeverRanLeavesABranchOfItsPlannedNameAlone) {
  const auto id = add("shop", "finish", {"--worktree", "--todo"});
  shell(shop, "git branch cmdq/task-1");
  succeed({"rm", id});
  EXPECT_EQ(shell(shop, "git branch --list 'cmdq/*'"), "  cmdq/task-1\n");
}

TEST_F(Recovery, GitNeverRunsWhileTheStoreIsLocked) {
  // Each git waits for a write of its own to the store, which would never end otherwise.
  wrap_git("echo >>~/gits; env -u CMDQ_RUN " CMDQ_BUILD_DIR
           "/bin/cmdq snippet add n$$ text >/dev/null || touch ~/blocked");
  const auto id = add("shop", "touch b.txt; finish", {"--todo"});
  succeed({"edit", id, "--worktree"});
  succeed({"rm", add("shop", "finish", {"--todo", "--worktree"})});
  succeed({"promote", id});
  settled(id);
  succeed({"merge", id});
  succeed({"clean"});
  EXPECT_GT(contents(gate("gits")).size(), 50);
  EXPECT_FALSE(fs::exists(gate("blocked")));
}

}  // namespace
}  // namespace cmdq::test
