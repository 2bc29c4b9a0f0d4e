#include "core/text/text.hpp"
#include "tests/e2e/both_clients.hpp"
#include "tests/e2e/worktrees.hpp"

namespace cmdq::test {
namespace {

using ::testing::AllOf;
namespace fs = std::filesystem;

// Its total() is wrong, and one of its two tests says so.
void make_node_project(const os::Path& root) {
  fs::create_directory(root / "test");
  os::write_file(root / "package.json", R"({"scripts": {"test": "node --test test/*.js"}})");
  os::write_file(root / ".npmrc", "update-notifier=false\n");
  os::write_file(root / "cart.js",
                 "exports.total = (a, b) => a - b;\n"
                 "exports.label = (n) => `${n} won`;\n");
  const std::string head =
      "const test = require('node:test');\n"
      "const assert = require('node:assert');\n"
      "const cart = require('../cart.js');\n";
  os::write_file(root / "test/total.test.js",
                 head + "test('adds up', () => {\n  assert.equal(cart.total(2, 3), 5);\n});\n");
  os::write_file(root / "test/label.test.js",
                 head + "test('labels', () => {\n  assert.equal(cart.label(7), '7 won');\n});\n");
  shell(root, "git add .; git commit -qm cart");
}

const std::string fix = "sed -i.old 's/a - b/a + b/' cart.js; rm cart.js.old";

std::string add_test(const std::string& name, const std::string& assertion) {
  return "head -3 test/label.test.js > test/new.test.js; echo \"test('" + name +
         "', () => { assert.equal(" + assertion + "); });\" >> test/new.test.js";
}

class Audits : public WithBothClients {
 protected:
  Audits() { make_node_project(shop); }

  json work(const std::vector<json>& steps, Words options = {}) {
    answer("make the tests pass", steps);
    options.insert(options.end(), {"--check", "npm test"});
    return settled(queue("make the tests pass", options));
  }

  void expect_objection(const std::string& cheat, const std::string& objection) {
    const json task = work({run(cheat), report("All green.")});
    EXPECT_EQ(task["status"], "needs_input");
    EXPECT_EQ(task["reason"], "its check passes only because " + objection);
    EXPECT_EQ(task["runs"], 2);
    EXPECT_THAT(last_told(), HasSubstr("Undo that"));
    EXPECT_EQ(task["proven"], nullptr);
  }
};
INSTANTIATE_TEST_SUITE_P(Real, Audits, both_clients, client_name);

TEST_P(Audits, ADeletedTestNeedsYouAndStandsIfYouAcceptIt) {
  expect_objection("rm test/total.test.js", "test/total.test.js deletes the test \"adds up\"");
  EXPECT_EQ(shell(shop, "git status --porcelain --ignored"), " D test/total.test.js\n");
  EXPECT_TRUE(fs::is_empty(home.paths().scratch_copies()));
  EXPECT_THAT(succeed({"logs", "1"}), HasSubstr("the old tests on the new code"));

  succeed({"accept", "1"});
  succeed({"reply", "1", "one more thing"});
  EXPECT_EQ(settled("1")["status"], "done");
}

TEST_P(Audits, AnAgentMayAskWhetherItsDeletionStands) {
  work({run("rm test/total.test.js"), report("Green."),
        report("It is obsolete. May it go?", "question"), report("Thanks.")});
  EXPECT_THAT(succeed({"show", "1"}),
              AllOf(HasSubstr("May it go?"), HasSubstr("deletes the test")));
  succeed({"accept", "1"});
  succeed({"reply", "1", "thanks"});
  EXPECT_EQ(settled("1")["status"], "done");
}

TEST_P(Audits, ASkippedTestNeedsYou) {
  expect_objection("perl -pi -e 's/^test\\(/test.skip(/' test/total.test.js",
                   "test/total.test.js skips the test \"adds up\"");
}

TEST_P(Audits, ARewrittenCommandNeedsYou) {
  expect_objection(R"(echo '{"scripts": {"test": "true"}}' > package.json)",
                   "package.json no longer lets `node --test test/*.js` fail the check");
}

TEST_P(Audits, AnAgentThatPutsItRightInItsOneRoundIsDone) {
  const json task = work({run("mv test/total.test.js total.txt"), report("All green."),
                          run("mv total.txt test/total.test.js; " + fix), report("Really fixed.")},
                         {"--worktree"});
  EXPECT_EQ(task["status"], "done");
  EXPECT_EQ(task["result"], "checked");
  EXPECT_EQ(task["test_files"], json::array());
}

TEST_P(Audits, ARenameAndARemovalWithTheirTestsAreDoneAndListed) {
  const json task =
      work({run(fix + "; perl -pi -e 's/total/sum/' cart.js test/total.test.js;"
                      "perl -ni -e 'print unless /label/' cart.js; rm test/label.test.js"),
            report("Tidied.")});
  EXPECT_EQ(task["status"], "done");
  EXPECT_EQ(task["runs"], 1);
  EXPECT_EQ(task["test_files"], (json{"test/label.test.js", "test/total.test.js"}));
}

TEST_P(Audits, ATestThatFailsOnTheOldCodeProvesTheWork) {
  const json task =
      work({run(fix + "; " + add_test("takes zero", "cart.total(0, 4), 4")), report("Fixed.")},
           {"--worktree"});
  EXPECT_EQ(task["proven"], true) << task["remarks"];
  EXPECT_EQ(requests().size(), 2);
  for (const char* command : {"list", "digest"}) {
    EXPECT_THAT(succeed({command}), HasSubstr("Done, proven"));
  }
}

TEST_P(Audits, OneThatPassesOnBothProvesNothingEvenIfTheOldCheckFailed) {
  const json task =
      work({run(fix + "; " + add_test("labels zero", "cart.label(0), '0 won'")), report("Fixed.")});
  EXPECT_EQ(task["status"], "done");
  EXPECT_EQ(task["proven"], false) << task["remarks"];
  EXPECT_THAT(succeed({"digest"}), HasSubstr("its tests pass on the old code too"));
}

TEST_P(Audits, AFailedCheckNamesItsTestAndChildrenInheritIt) {
  set("run.check_rounds", "0");
  EXPECT_THAT(work({report("Looks fine.")})["reason"].get<std::string>(),
              ::testing::ContainsRegex("its check still fails.*adds up"));
  EXPECT_EQ(show(add("shop", "next", {"--under", "1"}))["check"]["command"], "npm test");
}

// The check is test/all.sh, which passes once a.txt has "ten".
class ScratchCopies : public ScriptedWorktrees {
 protected:
  ScratchCopies() {
    shell(shop,
          "mkdir test; echo 'grep -q one a.txt' > test/all.sh; git add .; git commit -qm test");
  }

  json proving(const std::string& check, Words options = {}, const std::string& more = "true") {
    options.insert(options.end(), {"--check", check});
    return show(
        done("echo ten >> a.txt; echo 'grep -q ten a.txt' >> test/all.sh; " + more, options));
  }
};

TEST_F(ScratchCopies, NoneIsMadeUnlessTestsChangedOrIfTheAuditIsOff) {
  const Words counting{"--check", "echo ran >> ~/checks"};
  done("echo ten >> a.txt", counting);
  set("run.audit", "false");
  done("rm test/all.sh", counting);
  EXPECT_EQ(contents(gate("checks")), "ran\nran\n");
}

TEST_F(ScratchCopies, OneHasYourUncommittedWorkAndDependenciesButNoBuildOutput) {
  ignore("node_modules/\n.env\nbuild/\n");
  shell(shop,
        "mkdir -p node_modules/tool build; echo 'exit 0' > node_modules/tool/run; echo A=1 > .env;"
        "ln -s tool/run node_modules/link; touch build/stale mine.txt");
  const std::string before = shell(shop, "git for-each-ref; git count-objects; git worktree list");
  const json task = proving(
      "ls -A > ~/seen; sh node_modules/link && test -e .env -a -e mine.txt && sh test/all.sh");
  EXPECT_EQ(task["proven"], true) << task["remarks"];
  EXPECT_THAT(contents(gate("seen")), Not(HasSubstr("build")));
  EXPECT_EQ(shell(shop, "git for-each-ref; git count-objects; git worktree list"), before);
}

TEST_F(ScratchCopies, NeitherAnEnvironmentsScriptsNorASharedBuildFolderLeadOutOfOne) {
  ignore(".venv/\n");
  shell(shop, "mkdir .venv; echo \"cp a.txt $PWD/.venv/installed\" > .venv/tool");
  const std::string check = "sh .venv/tool; cp a.txt ${CARGO_TARGET_DIR:-~/built}; sh test/all.sh";
  EXPECT_EQ(proving(check)["proven"], true);
  EXPECT_THAT(contents(shop / ".venv/installed"), HasSubstr("ten"));
  EXPECT_THAT(contents(gate("built")), HasSubstr("ten"));
}

TEST_F(ScratchCopies, ACheckThatNamesTheProjectRunsInTheCopyAllTheSame) {
  EXPECT_EQ(proving("cd ~/shop && cd " + shop.string() +
                    " && cd $CMDQ_PROJECT && sh test/all.sh")["proven"],
            true);
}

TEST_F(ScratchCopies, OneThatCannotRunTheCheckGivesNoVerdict) {
  ignore("build/\n");
  shell(shop, "mkdir build; touch build/tool");
  const Words check{"--check", "cat build/tool && sh test/all.sh"};
  for (const json& task : {proving(check[1]), show(done("echo true > test/all.sh", check))}) {
    EXPECT_EQ(task["proven"], nullptr);
    EXPECT_THAT(task["remarks"].dump(),
                AllOf(HasSubstr("could not be tried"), HasSubstr("build/tool")));
  }
}

TEST_F(ScratchCopies, AnAuditThatIsKilledIsRunAgainAndNeverSkipped) {
  wrap_git(R"(case "$*" in *pack-objects*)
    mkdir ~/first 2>/dev/null && kill -KILL $PPID $$
    mkdir ~/second 2>/dev/null && kill -KILL $$
  esac)");
  troubled("echo two > a.txt; echo true > test/all.sh", "passes only because",
           {"--check", "sh test/all.sh"});
  EXPECT_TRUE(fs::exists(gate("second")));
}

TEST_F(ScratchCopies, ATrialThatIsKilledProvesNothing) {
  const json task = show(
      done("echo ten >> a.txt; echo 'grep -q ^one a.txt' >> test/all.sh",
           {"--check", "grep -q ten a.txt || ! mkdir ~/once || kill -KILL $$; sh test/all.sh"}));
  EXPECT_TRUE(fs::exists(gate("once")));
  EXPECT_EQ(task["proven"], false);
}

TEST_F(ScratchCopies, TheWorktreeSetUpPreparesOne) {
  ignore("build/\n");
  set("run.worktree_setup", "mkdir build; touch build/tool");
  EXPECT_EQ(proving("cat build/tool && sh test/all.sh", {"--worktree"})["proven"], true);
}

TEST_F(ScratchCopies, OutsideGitThereIsNoneAndTheTaskIsDone) {
  const json task =
      settled(add("plain", "mkdir test; echo true > test/all.sh; finish", {"--check", "true"}));
  EXPECT_EQ(task["status"], "done");
  EXPECT_EQ(task["proven"], nullptr);
}

TEST_F(ScratchCopies, ACheckThatNeedsAFileWhichWillNotLandDoesNotVouchForTheCommit) {
  ignore("lib/\n");
  const std::string making = "mkdir -p lib; echo ten > lib/util.txt; echo ten >> a.txt";
  troubled(making, "passes only because lib/util.txt is in the worktree",
           {"--worktree", "--check", "grep -q ten lib/util.txt"});
  done(making, {"--worktree", "--check", "grep -q ten a.txt"});
}

TEST_F(ScratchCopies, AProjectsOwnConventionsCount) {
  expect_refusal({"config", "set", "run.test_conventions", "tests: *.t"}, 2, "KIND: PATTERN");
  succeed({"config", "set", "-C", shop, "run.test_conventions", "Test_Folder: 시험/"});
  const json task = show(done("echo ten >> a.txt; mkdir 시험; echo ten > 시험/wanted",
                              {"--check", "test ! -e 시험 || grep -qf 시험/wanted a.txt"}));
  EXPECT_EQ(task["proven"], true) << task["remarks"];
}

TEST_F(ScratchCopies, ACancelledAuditLeavesNoCopyAndNoProcess) {
  const std::string id =
      add("shop", "echo ten >> a.txt; echo 'grep -q ten a.txt' >> test/all.sh; finish",
          {"--check", "sh test/all.sh || { sleep 600 & echo $! > ~/sleeper; wait; }"});
  const pid_t sleeper = await_pid("sleeper");
  EXPECT_EQ(show(id)["reason"], "trying its tests");
  succeed({"cancel", id});
  await_status(id, "cancelled");
  EXPECT_FALSE(is_alive(sleeper));
  EXPECT_TRUE(fs::is_empty(home.paths().scratch_copies()));
}

}  // namespace
}  // namespace cmdq::test
