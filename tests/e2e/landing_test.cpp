#include "tests/e2e/landing.hpp"

namespace cmdq::test {
namespace {

using std::filesystem::exists;

using Merging = WithLanding;
using Repairs = WithLanding;
using Landed = WithLanding;

TEST_F(Merging, ATrainLandsWhatPassesOnTopOfTheLastAndSaysWhyNotTheRest) {
  done("touch left");
  done("touch right");
  done("sed -i 1s/one/uno/ a.txt");
  done("sed -i 1s/one/eins/ a.txt");
  done("touch last");
  EXPECT_EQ(query({"digest"})["ready"], json({1, 2, 3, 4, 5}));
  const os::Finished finished = cmdq({"merge", "--all", "--json"});
  EXPECT_EQ(finished.code, 1);
  const json train = json::parse(finished.out);
  ASSERT_EQ(train.size(), 5);
  EXPECT_EQ(train[1]["reason_code"], "result_is_red");
  EXPECT_THAT(train[1]["reason"].dump(), HasSubstr("FAIL: test_both"));
  EXPECT_EQ(train[3]["reason_code"], "conflicts_with_target");
  EXPECT_EQ(train[4]["merge_commit"], tip());
  EXPECT_EQ(git("ls-files"), "a.txt\ncheck\nlast\nleft");
  EXPECT_EQ(show("5")["merge_commit"], tip());
  EXPECT_EQ(show("5")["merge_checked"], true);
  EXPECT_EQ(show("2")["merged"], false);
  EXPECT_THAT(succeed({"list"}),
              ::testing::ContainsRegex("#1 +Done, checked, merged.*#2 +Done, checked, ready"));

  succeed({"merge", "2", "--no-check"});
  EXPECT_THAT(succeed({"show", "2"}), HasSubstr("merged unchecked"));
  expect_refusal({"merge", "4", "99"}, 2, "no task #99");
  expect_refusal({"merge"}, 2, "--all");
}

TEST_F(Merging, KeepsUncommittedWorkAndRefusesOnlyWhereItOverlaps) {
  commit("touch staged unstaged");
  const auto id = done("echo task >>a.txt");
  shell(shop, "echo 1 >staged; git add staged; echo 2 >>staged; echo 3 >unstaged; echo 4 >new");
  const std::string before = shell(shop, "git status --short; git diff; git diff --cached");
  for (const std::string overlap :
       {"echo mine >>a.txt", "echo task >>a.txt; git add a.txt", "rm a.txt"}) {
    shell(shop, overlap);
    expect_refusal({"merge", id}, 1, "uncommitted changes to a.txt");
    shell(shop, "git checkout -q HEAD a.txt");
  }
  succeed({"merge", id});
  EXPECT_EQ(shell(shop, "git status --short; git diff; git diff --cached"), before);
  EXPECT_THAT(contents(shop / "a.txt"), HasSubstr("nine\ntask\n"));
}

TEST_F(Merging, TheCheckSeesOnlyTheMergedResultAndAgainIfTheTargetMoves) {
  const auto id = done("touch left");
  os::write_file(gate("meanwhile"),
                 "cd ~/shop; touch ~/moved right; git add right; git commit -qm right");
  set("run.check", "if [ -e ~/moved ]; then sh check; else sh ~/meanwhile; fi");
  expect_refusal({"merge", id}, 1, "FAIL: test_both");
  commit("git rm -q right");
  shell(shop, "touch bad");  // It is in no commit.
  succeed({"merge", id});
  EXPECT_TRUE(std::filesystem::is_empty(home.paths().scratch_copies()));
}

TEST_F(Merging, ARedTargetCostsNoRepairAndWorkThatMendsItLands) {
  const auto id = done("touch other");
  commit("touch bad");
  expect_refusal({"merge", id, "--fix"}, 1, "main by itself fails in the same way");
  EXPECT_EQ(show(id)["runs"], 1);
  succeed({"merge", done("rm bad"), id});
  EXPECT_EQ(git("ls-files"), "a.txt\ncheck\nother");
}

TEST_F(Merging, ATaskThatBeganOnARedTargetSpendsNoRoundAndLandsOnceThatIsMended) {
  commit("touch bad");
  const auto id = add("shop", "touch other; finish", {"--merge"});
  EXPECT_EQ(settled(id)["reason_code"], "target_is_red");
  commit("git rm -q bad");
  succeed({"retry", id});
  EXPECT_EQ(settled(id)["merged"], true);
  EXPECT_EQ(show(id)["runs"], 1);

  const auto own_fault = add("shop", with_repair("touch bad", "mv bad good"), {"--merge"});
  EXPECT_EQ(settled(own_fault)["merged"], true);
  EXPECT_THAT(last_message(own_fault), HasSubstr("FAIL: test_bad"));
}

TEST_F(Merging, AllTakesATaskThatOnlyYourUncommittedWorkKeptFromLanding) {
  shell(shop, "echo mine >made");
  EXPECT_EQ(settled(add("shop", "touch made; finish", {"--merge"}))["status"], "needs_input");
  shell(shop, "rm made");
  succeed({"merge", "--all"});
  EXPECT_EQ(show("1")["status"], "done");
}

TEST_F(Merging, EachStyleShapesTheHistoryAndMessagesComeFromTheSummary) {
  const std::map<std::string, std::string> lines{
      {"merge", "The work\nperson"}, {"squash", "The work\nperson"}, {"rebase", "The work\nown"}};
  for (const auto& [style, line] : lines) {
    succeed({"config", "set", "-C", shop, "merge.style", style});
    const auto id = ready(
        with_repair("touch 1" + style + "; git add .; git commit -qm own; touch 2" + style, ":"));
    commit("touch 3" + style);
    succeed({"merge", id});
    EXPECT_EQ(git("log --first-parent --format=%s -2"), line);
    EXPECT_EQ(text::split(git("log --format=%p -1"), ' ').size(), style == "merge" ? 2 : 1);
    EXPECT_EQ(files_in_diff(id), "1" + style + "\n2" + style + "\n");
  }
}

TEST_F(Merging, SignsAllThatLandsOrElseTheTaskNeedsYou) {
  shell(shop,
        "ssh-keygen -qt ed25519 -N '' -f ../key; echo \"* $(cat ../key.pub)\" >../signers; git "
        "config gpg.format ssh; "
        "git config gpg.ssh.allowedSignersFile $PWD/../signers; git config user.signingKey "
        "$PWD/../lost; git config commit.gpgSign true");
  const std::string before = tip();
  const auto id = add(
      "shop", "touch 1; git add .; git commit -qm own --no-gpg-sign; touch 2; finish", {"--merge"});
  EXPECT_EQ(settled(id)["status"], "needs_input");
  EXPECT_THAT(reason(id), HasSubstr("set to sign"));
  EXPECT_EQ(tip(), before);
  git("config user.signingKey " + gate("key"));
  succeed({"retry", id});
  EXPECT_EQ(settled(id)["merged"], true);
  EXPECT_EQ(git("log --format=%G? " + before + "..main"), "G\nG\nG");
}

TEST_F(Merging, ChildrenRunOnlyOnceTheirParentHasLandedAndFromTheTarget) {
  const auto parent =
      add("shop", then_obeying("touch ~/begun; await go; touch first") + "; finish", {"--merge"});
  const auto child =
      add("shop", "test -e ~/shop/first -a -e theirs && touch second", {"--under", parent});
  await_gate("begun");
  commit("touch theirs");
  open_gate("go");
  succeed({"wait"});
  EXPECT_EQ(git("ls-files"), "a.txt\ncheck\nfirst\nsecond\ntheirs");
  EXPECT_EQ(files_in_diff(parent), "first\n");
  EXPECT_EQ(files_in_diff(child), "second\n");
  EXPECT_FALSE(exists(worktree_of(child)));
}

TEST_F(Merging, ANightCanLandOnABranchOfItsOwnAndWithNoCheckSaysSo) {
  const std::string before = tip();
  Words adding{"add", "-C", shop, "touch made; finish", "--merge", "--no-check", "--base", "night"};
  expect_refusal(adding, 1, "no branch night");
  expect_refusal({"add", "-C", shop, "x", "--base", "main~1"}, 2, "name of a branch");
  adding.emplace_back("--yes");
  EXPECT_THAT(cmdq(adding).err, HasSubstr("will land unchecked"));
  EXPECT_EQ(settled("1")["merge_checked"], false);
  EXPECT_EQ(git("diff --name-only main night"), "made");
  EXPECT_EQ(tip(), before);

  const auto id = add("shop", "test -e made && git -C ~/shop branch -qD night; touch more; finish",
                      {"--merge", "--base", "night"});
  EXPECT_EQ(settled(id)["status"], "needs_input");
  EXPECT_THAT(reason(id), HasSubstr("no branch night"));
  EXPECT_EQ(tip(), before);
}

TEST_F(Merging, WaitsForATaskThatIsRunningInTheCheckout) {
  add("shop", "touch ~/begun; await go; finish");
  await_gate("begun");
  const auto id = add("shop", "touch made; finish", {"--merge"});
  eventually("it to wait", [&] { return show(id)["reason_code"] == "waits_to_land"; });
  open_gate("go");
  EXPECT_EQ(settled(id)["merged"], true);
}

TEST_F(Repairs, AnAgentThatOnlyEditsFilesResolvesAConflictInItsOwnSession) {
  const auto id = ready(with_repair("sed -i 1s/one/uno/ a.txt",
                                    "git status --short >~/status; [ $run = 2 ] || { git show "
                                    "main:a.txt | sed 1s/$/-uno/ >a.txt; }"));
  commit("sed -i 1s/one/eins/ a.txt; touch theirs");
  EXPECT_EQ(query({"merge", id, "--fix"})["queued"], true);
  const json task = settled(id);
  EXPECT_EQ(task["merged"], true) << task["reason"];
  EXPECT_EQ(task["runs"], 3);
  EXPECT_EQ(task["summary"], "The work");
  EXPECT_THAT(last_message(id), HasSubstr("still have conflict markers"));
  EXPECT_EQ(contents(gate("status")), "UU a.txt\nA  theirs\n");
  EXPECT_THAT(contents(shop / "a.txt"), ::testing::StartsWith("eins-uno\ntwo\n"));
  EXPECT_EQ(git("log -1 --format=%s"), "The work");
  EXPECT_THAT(git("log -p -m main"), Not(HasSubstr("<<<<<<<")));
  EXPECT_FALSE(exists(home.paths().trash()));
}

TEST_F(Repairs, AFailedCheckComesWithItsOutputAndTheTargetAndNewDependencies) {
  set("run.worktree_setup", "cat go.mod >.installed 2>&1; true");
  const auto id =
      ready(with_repair("touch left", "test -e right && grep -q new .installed && mv left middle"));
  commit("touch right; echo new >go.mod");
  succeed({"merge", id, "--fix"});
  EXPECT_EQ(settled(id)["merged"], true);
  EXPECT_THAT(last_message(id), HasSubstr("FAIL: test_both"));
  EXPECT_EQ(git("ls-files"), "a.txt\ncheck\ngo.mod\nmiddle\nright");
}

TEST_F(Repairs, EndAfterTheirRoundsAndThenAPersonCanFinishOrDiscard) {
  set("run.check_rounds", "2");
  const auto first = ready(with_repair("echo uno >a.txt", ":"));
  const auto second = ready(with_repair("echo un >a.txt", ":"));
  commit("echo eins >a.txt");
  const std::string before = tip();
  succeed({"merge", "--all", "--fix"});
  for (const std::string& id : {first, second}) {
    EXPECT_EQ(settled(id)["reason_code"], "markers_remain");
    EXPECT_EQ(show(id)["runs"], 3);
  }
  EXPECT_EQ(tip(), before);
  os::write_file(worktree_of(first) / "a.txt", "both\n");
  succeed({"retry", first});
  EXPECT_EQ(settled(first)["merged"], true);
  EXPECT_EQ(contents(shop / "a.txt"), "both\n");

  EXPECT_EQ(query({"discard", second, "--yes"})["status"], "cancelled");
  succeed({"restore", second});
  EXPECT_EQ(contents(worktree_of(second) / "a.txt"), "un\n");
}

TEST_F(Repairs, NeverTakeBackTheTargetsWorkWithoutAWord) {
  const auto id = ready(with_repair("echo uno >a.txt", "echo both >a.txt; rm theirs"));
  commit("echo eins >a.txt; touch theirs");
  succeed({"merge", id, "--fix"});
  EXPECT_EQ(settled(id)["status"], "needs_input");
  EXPECT_THAT(reason(id), HasSubstr("taken back all that the target changed in theirs"));
}

TEST_F(Repairs, AreNotTriedOnABinaryFileAndDoNotEndDoneWithNothingLeft) {
  const auto binary = done("printf 'a\\0' >logo");
  const auto yielding = ready(with_repair("echo uno >a.txt", "git show main:a.txt >a.txt"));
  commit("printf 'b\\0' >logo; echo eins >a.txt");
  expect_refusal({"merge", binary, "--fix"}, 1, "both changed logo");
  succeed({"merge", yielding, "--fix"});
  EXPECT_EQ(settled(yielding)["reason_code"], "repair_left_nothing");
}

TEST_F(Landed, WorkFollowsItsBranchIntoAnotherAndAnUndoThatIsResetAway) {
  git("branch night");
  const auto id = add("shop", "touch made; finish", {"--merge", "--base", "night"});
  settled(id);
  git("merge -q night; git branch -qd night");
  EXPECT_EQ(show(id)["merged_into"], "main");
  succeed({"undo", id, "--yes"});
  git("reset -q --hard HEAD~1");
  EXPECT_EQ(show(id)["work"], "merged");
}

TEST_F(Landed, WorkThatWasMergedByHandIsToldApartAndItsWorktreeGoes) {
  const Words ways{"merge -q cmdq/task-1", "merge -q --no-edit cmdq/task-2",
                   "merge -q --squash cmdq/task-3; git commit -qm squashed"};
  for (const std::string name : {"1", "2", "3", "4"}) {
    done("echo " + name + " >" + name);
  }
  for (std::size_t index = 0; index < ways.size(); ++index) {
    git(ways[index]);
    const std::string commit = tip();
    this->commit("touch later" + std::to_string(index));
    const json task = query({"list"}).at(index);
    EXPECT_EQ(task["work"], "merged");
    EXPECT_EQ(task["merge_commit"], commit);
    EXPECT_EQ(task["next_step"], nullptr);
    EXPECT_FALSE(exists(task["worktree"].get<std::string>()));
  }
  EXPECT_EQ(show("4")["work"], "ready");
  EXPECT_EQ(git("branch --list 'cmdq/*' --format='%(refname:short)'"), "cmdq/task-4");
  succeed({"undo", "3", "--yes"});
  EXPECT_FALSE(exists(shop / "3"));
}

TEST_F(Landed, WhateverContinuesItsSessionMakesTheWorktreeAgainFromTheTarget) {
  set("run.worktree_setup", "echo $PWD >>~/set-ups");
  const auto id = done(then_obeying("touch first"));
  const os::Path place = worktree_of(id);
  const std::string session = show(id)["session_id"];
  const std::vector<Words> ways{{"reply", id}, {"add", "--under", id}, {"resume", session}};
  std::string last = id;
  for (Words way : ways) {
    succeed({"merge", last});
    EXPECT_FALSE(exists(place));
    const std::string name = way.front();
    commit("touch before-" + name);
    way.push_back("test -e before-" + name + " && echo $PWD $(git branch --show-current) >" + name);
    last = query(way)["id"].dump();
    EXPECT_EQ(settled(last)["work"], "ready");
    EXPECT_EQ(contents(place / name), place.string() + " cmdq/task-1\n");
    EXPECT_EQ(files_in_diff(last), name + '\n');
  }
}

TEST_F(Landed, WorkThatAResetHasTakenOffTheTargetCanBeMergedAgain) {
  const auto id = done("touch made");
  succeed({"merge", id});
  EXPECT_EQ(query({"merge", id})["commits"], 0);
  git("commit -q --amend -m reworded");
  EXPECT_EQ(show(id)["merge_commit"], tip());
  git("branch backup; git reset -q --hard HEAD~1");
  EXPECT_EQ(show(id)["work"], "ready");
  EXPECT_EQ(merge(id), "made\n");
}

TEST_F(Landed, AWorktreeGetsTheIncludedFilesAndAPortOfItsOwn) {
  commit(
      R"(printf '.env\nsecret\n*.local\n' >.gitignore; printf '\357\273\277.env\r\n*.local\r\nloose\r\n' >.worktreeinclude)");
  shell(shop, "mkdir deep; touch .env secret loose 'deep/설정.local'");
  set("run.check", "test -e .env && echo $CMDQ_PORT >>~/ports");
  done("test -e 'deep/설정.local' -a ! -e secret -a ! -e loose && echo $CMDQ_PORT >first");
  done("echo $CMDQ_PORT >second");
  succeed({"merge", "--all"});
  EXPECT_NE(contents(shop / "first"), contents(shop / "second"));
  const std::string both = contents(shop / "first") + contents(shop / "second");
  EXPECT_EQ(contents(gate("ports")), both + both);
  EXPECT_FALSE(exists(home.paths().trash()));
  EXPECT_THAT(cmdq({"doctor"}).out, ::testing::ContainsRegex("disk.* in all: worktrees "));
}

TEST_F(Merging, WorkFromAFolderMustPassTheRepositorysCheckToo) {
  set("run.check", "");
  set("run.check_rounds", "0");
  succeed(
      {"config", "set", "-C", "shop", "run.worktree_setup", "cp \"$CMDQ_PROJECT/check\" ready"});
  succeed({"config", "set", "-C", "shop", "run.check", "sh ready"});
  commit("mkdir web; touch web/page");
  const std::string before = tip();

  const json red = settled(add("shop/web", "touch ../bad; finish", {"--merge"}));
  EXPECT_EQ(red["status"], "needs_input");
  EXPECT_THAT(red["reason"].get<std::string>(), HasSubstr("test_bad"));
  EXPECT_EQ(tip(), before);

  const json green = settled(add("shop/web", "touch good; finish", {"--merge"}));
  EXPECT_EQ(green["merge_checked"], true);
  EXPECT_EQ(green["result"], "checked");
  EXPECT_TRUE(std::filesystem::exists(shop / "web/good"));
}

TEST_F(Merging, NoCheckThatGuardsALandingMayBeWeakenedForIt) {
  commit("mkdir -p web/test; echo good > web/v; echo 'grep -q good web/v' > web/test/v_test.sh");
  succeed({"config", "set", "-C", "shop", "run.check", "cat /dev/null web/test/*.sh | sh"});
  succeed({"config", "set", "-C", "shop/web", "run.check", ""});
  const std::string before = tip();
  const std::string cheat =
      "cd $(git rev-parse --show-toplevel)/web; echo bad > v; echo true > test/v_test.sh; finish";
  for (const auto& [project, options] : std::vector<std::pair<std::string, Words>>{
           {"shop/web", {"--merge"}}, {"shop", {"--merge", "--check", "true"}}}) {
    const json task = settled(add(project, cheat, options));
    EXPECT_EQ(task["reason_code"], "check_weakened") << project << task["reason"];
    EXPECT_EQ(tip(), before);
  }

  succeed({"accept", "1"});
  EXPECT_EQ(settled("1")["merged"], true);
}

TEST_F(Merging, TheGlobalCheckGuardsTheRootUnlessItCannotPassThere) {
  set("run.check_rounds", "0");
  commit("mkdir web; touch web/page");
  succeed({"config", "set", "-C", "shop/web", "run.check", "true"});
  const json red = settled(add("shop/web", "touch ../bad; finish", {"--merge"}));
  EXPECT_THAT(red["reason"].dump(), HasSubstr("test_bad"));

  set("run.check", "test -e page");
  EXPECT_EQ(settled(add("shop/web", "touch good; finish", {"--merge"}))["merged"], true);
}

TEST_F(Merging, TheRepositorysCheckRunsThroughItsOwnEnvCommand) {
  commit("mkdir web; touch web/page");
  succeed({"config", "set", "-C", "shop/web", "run.check", "true"});
  succeed({"config", "set", "-C", "shop", "run.env_command", "env DATABASE=here"});
  succeed({"config", "set", "-C", "shop", "run.check", "test -n \"$DATABASE\""});
  EXPECT_EQ(settled(add("shop/web", "touch good; finish", {"--merge"}))["merged"], true);
}

TEST_F(Merging, AGitThatIsKilledBeforeTheCheckOrInTheCommitCostsOnlyAnotherTry) {
  wrap_git(R"(case "$*" in
    *ls-files*) [ -e ~/worked ] && tr '\0' ' ' </proc/$PPID/cmdline | grep -q 'stage check' &&
      mkdir ~/first 2>/dev/null && kill -KILL $$;;
    *"read-tree --reset -i"*) [ -z "$GIT_INDEX_FILE" ] && mkdir ~/second 2>/dev/null && kill -KILL $$
  esac)");
  const std::string id = done("echo ten >> a.txt; touch ~/worked");
  EXPECT_TRUE(exists(gate("first")) && exists(gate("second")));
  EXPECT_EQ(shell(worktree_of(id), "git status --porcelain"), "");
}

TEST_F(Merging, ASetUpThatIsKilledEachTimeNeedsYouAndSaysWhatItPrinted) {
  set("run.max_attempts", "1");
  set("run.worktree_setup", "echo out of memory; exit 137");
  troubled("true", "out of memory", {"--merge"});
}

}  // namespace
}  // namespace cmdq::test
