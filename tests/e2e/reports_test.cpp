#include "core/text/text.hpp"
#include "tests/e2e/both_clients.hpp"

namespace cmdq::test {
namespace {

using ::testing::AllOf;
using Reports = WithBothClients;
INSTANTIATE_TEST_SUITE_P(Real, Reports, both_clients, client_name);

TEST_P(Reports, DoneNeedsNoCheckAndNoChangeAndIsShownAsProse) {
  const std::string reply = "The \"cart\" is slow.\n\nIt reads 가격 twice.";
  answer("explain", {report(reply, "done", "Found why the cart is slow")});
  const std::string id = queue("explain");
  const json task = settled(id);
  EXPECT_EQ(task["status"], "done");
  EXPECT_EQ(task["outcome"], "done");
  EXPECT_EQ(task["response"], reply);
  EXPECT_EQ(task["proven"], nullptr);
  EXPECT_EQ(requests().size(), 1);
  EXPECT_EQ(requests()[0]["schema"]["required"], (json{"outcome", "reply", "summary"}));
  EXPECT_THAT(requests()[0]["schema"].dump(), HasSubstr("nobody is watching"));

  EXPECT_EQ(succeed({"result", id}), reply + '\n');
  const std::string session = task["session_id"];
  succeed({"history", session, "--export", gate("session.md")});
  for (const std::string& shown :
       {succeed({"logs", id}), succeed({"history", session, "1"}), contents(gate("session.md"))}) {
    EXPECT_THAT(shown, AllOf(HasSubstr("The \"cart\" is slow."), Not(HasSubstr("outcome"))));
  }
  EXPECT_THAT(succeed({"sessions", "--all", "--search", "explain"}), Not(HasSubstr("outcome")));
  EXPECT_THAT(succeed({"digest"}),
              AllOf(HasSubstr("Found why the cart is slow"), Not(HasSubstr("twice"))));
}

TEST_P(Reports, AQuestionIsShownEverywhereAndHoldsOnlyItsChildren) {
  const std::string question = "Should refunds go to the card or to the balance?";
  answer("add refunds", {report(question, "question"), report("To the card, then.")});
  succeed({"pause"});
  const std::string id = queue("add refunds");
  const std::string child = add("shop", "document them", {"--under", id});
  const std::string other = queue("something else");
  succeed({"unpause"});
  EXPECT_EQ(settled(other)["status"], "done");
  EXPECT_EQ(show(id)["status"], "needs_input");
  EXPECT_EQ(show(child)["runs"], 0);
  for (const char* command : {"digest", "inbox", "notifications"}) {
    EXPECT_THAT(query({command}).dump(), HasSubstr(question)) << command;
  }
  EXPECT_THAT(succeed({"digest"}), AllOf(HasSubstr(question), HasSubstr("cmdq reply 1")));

  succeed({"reply", id, "the card"});
  EXPECT_EQ(settled(child)["status"], "done");
  EXPECT_EQ(show(id)["response"], "To the card, then.");
}

TEST_P(Reports, AnAgentThatGivesUpNeedsYouThoughItsCheckWouldPass) {
  answer("migrate", {run("echo half > a.txt"), report("The database is unreachable.", "blocked")});
  const json task = settled(queue("migrate", {"--check", "true"}));
  EXPECT_EQ(task["status"], "needs_input");
  EXPECT_EQ(task["reason"], "it is blocked: The database is unreachable.");
}

TEST_P(Reports, WithoutOneItTakesAChangeOrACheck) {
  answer("idle", {prose("Hm.")});
  answer("edit", {run("echo new > b.txt"), prose("Edited.")});
  const json idle = settled(queue("idle"));
  EXPECT_EQ(idle["status"], "needs_input");
  EXPECT_THAT(idle["reason"].dump(), HasSubstr("gave no report"));
  EXPECT_EQ(settled(queue("idle", {"--check", "true"}))["status"], "done");
  const json edited = settled(queue("edit"));
  EXPECT_EQ(edited["status"], "done");
  EXPECT_EQ(edited["response"], "Edited.");
  EXPECT_EQ(edited["outcome"], nullptr);
}

TEST_P(Reports, ABrokenOneFailsNoFinishedWork) {
  answer("edit", {run("echo new > b.txt"), report("All in place.", "finished")});
  const json task = settled(queue("edit"));
  EXPECT_EQ(task["status"], "done");
  EXPECT_EQ(task["response"], "All in place.");
}

TEST_P(Reports, APersonWhoTakesOverIsNotTakenForAbsent) {
  const std::string session = settled(queue("begin", {"--check", "true"}))["session_id"];
  const Words by_hand = is_codex()
                            ? Words{gate("bin/codex"), "exec", "resume", session, "my turn"}
                            : Words{gate("bin/claude"), "-p", "--resume", session, "my turn"};
  ASSERT_EQ(os::run({.argv = by_hand, .environment = home.environment(), .directory = shop}).code,
            0);
  EXPECT_THAT(last_told(), AllOf(HasSubstr("begin"), HasSubstr("my turn")));
  EXPECT_THAT(requests().back().dump(), Not(HasSubstr("watching")));
  EXPECT_EQ(requests().back()["schema"], nullptr);
}

TEST_P(Reports, ARefusalWithNothingChangedOutranksTheReportAndTheCheck) {
  const std::string command = "git commit --allow-empty -m saved";
  answer("commit it", {run(command), report("Committed.")});
  const json task = settled(add("shop", "commit it", {"--agent", GetParam(), "--check", "true"}));
  EXPECT_EQ(task["status"], "needs_input");
  EXPECT_THAT(task["reason"].dump(), AllOf(HasSubstr("denied"), HasSubstr(command)));
}

TEST_P(Reports, NeitherCachesNorEditsFromBeforeAReplyOutweighARefusal) {
  const json refused = run("git commit --allow-empty -m saved");
  answer("save", {run("touch b.txt"), report("Commit?", "question"),
                  run("mkdir __pycache__; touch __pycache__/a.pyc"), refused, report("Done."),
                  run("touch c.txt"), refused, report("Done.")});
  const std::string id = add("shop", "save", {"--agent", GetParam()});
  settled(id);
  succeed({"reply", id, "yes"});
  EXPECT_THAT(settled(id)["reason"].dump(), HasSubstr("denied"));
  succeed({"reply", id, "find another way"});
  EXPECT_EQ(settled(id)["status"], "done");
  EXPECT_THAT(succeed({"digest"}), HasSubstr("git commit"));
}

TEST_P(Reports, ALogThatQuotesARefusalIsNone) {
  os::write_file(shop / "app.txt", "mount: /data: Operation not permitted\n");
  answer("read", {run("cat app.txt"), report("It cannot mount.")});
  EXPECT_EQ(settled(queue("read"))["status"], "done");
}

TEST_P(Reports, ALoopIsWarnedOnceAndThenNeedsYouWithinSixtyRequests) {
  answer("deploy", {run("cat missing.txt")});
  const json task = settled(queue("deploy"));
  EXPECT_EQ(task["status"], "needs_input");
  EXPECT_THAT(task["reason"].dump(), AllOf(HasSubstr("repeating"), HasSubstr("cat missing.txt")));
  EXPECT_EQ(task["runs"], 2);
  EXPECT_THAT(last_told(), HasSubstr("Try something else"));
  EXPECT_LE(requests().size(), 60);
}

TEST_P(Reports, PollingThatMakesProgressIsNoLoop) {
  set("run.max_repeats", "3");
  std::vector<json> steps(10, run("echo step >> build.txt; wc -l build.txt"));
  steps.push_back(report("Built."));
  answer("build", steps);
  const json task = settled(queue("build"));
  EXPECT_EQ(task["status"], "done");
  EXPECT_EQ(task["runs"], 1);
}

TEST_P(Reports, TheNextTaskHearsOfUnfinishedEditsAndBothSaySo) {
  answer("fix a typo", {report("Fixed.")});
  answer("rewrite", {run("echo half > a.txt"), report("Which tone?", "question")});
  const std::string first = queue("rewrite");
  const std::string second = queue("fix a typo");
  EXPECT_EQ(settled(second)["status"], "done");
  EXPECT_THAT(last_told(), AllOf(HasSubstr("Task #1"), HasSubstr("- a.txt")));
  EXPECT_THAT(succeed({"show", first}),
              HasSubstr("left unfinished edits in a.txt (passed on to #2)"));
  EXPECT_THAT(succeed({"show", second}), HasSubstr("began on the unfinished edits of #1: a.txt"));
  EXPECT_THAT(succeed({"digest"}), HasSubstr("began on the unfinished edits of #1"));
  EXPECT_THAT(succeed({"history", show(second)["session_id"]}), Not(HasSubstr("a.txt")));

  shell(shop, "git checkout -q a.txt");
  EXPECT_EQ(settled(queue("a third"))["remarks"], json::array());
}

// Codex's sandbox keeps git's own files from being written, so here it has none.
class GitLeavings : public WithBothClients {
 protected:
  GitLeavings() {
    set("codex.bypass_consent", "true");
    set("run.codex_sandbox", "danger-full-access");
    succeed({"pause"});
  }
};
INSTANTIATE_TEST_SUITE_P(Real, GitLeavings, both_clients, client_name);

TEST_P(GitLeavings, AnotherBranchIsNamed) {
  shell(shop,
        "git checkout -qb experiment; touch theirs.txt; git add .; git commit -qm theirs; git "
        "checkout -q main");
  answer("go on", {report("Went on.")});
  answer("try it", {run("git checkout experiment"), report("Here?", "question")});
  const std::string first = queue("try it");
  const std::string second = queue("go on");
  succeed({"unpause"});
  EXPECT_THAT(settled(second)["remarks"].dump(), HasSubstr("began on branch experiment"));
  EXPECT_THAT(last_told(), AllOf(HasSubstr("branch experiment"), Not(HasSubstr("theirs.txt"))));
  EXPECT_THAT(succeed({"digest"}),
              HasSubstr("left the checkout on branch experiment, not branch main"));
}

TEST_P(GitLeavings, AHalfDoneMergeKeepsTheNextTaskWaitingUntilItIsOver) {
  shell(shop,
        "git config user.name Test; git config user.email test@example.com;"
        "git checkout -qb side; echo side > a.txt; git commit -qam side;"
        "git checkout -q main; echo main > a.txt; git commit -qam main");
  answer("merge it", {run("git merge side"), report("Which side wins?", "question")});
  const std::string first = queue("merge it");
  const std::string second = queue("go on");
  succeed({"unpause"});
  settled(first);
  eventually("the wait", [&] { return text::contains(reason(second), "a merge half done"); });
  EXPECT_EQ(show(second)["runs"], 0);

  shell(shop, "git merge --abort");
  EXPECT_EQ(await_status(second, "done")["remarks"], json::array());
}

using ClaudeEvidence = EndToEnd;

TEST_F(ClaudeEvidence, APromptThatNeverReachesTheModelNeedsYou) {
  const json task = settled(add("shop", "/config theme=dark", {"--check", "true"}));
  EXPECT_EQ(task["status"], "needs_input");
  EXPECT_THAT(task["reason"].dump(), HasSubstr("the model was never asked"));
  EXPECT_TRUE(requests().empty());
}

TEST_F(ClaudeEvidence, AnMcpServerThatFailedToStartIsNamed) {
  os::write_file(home.make_project("shop") / ".mcp.json",
                 R"({"mcpServers": {"tickets": {"command": "no-such-program"}}})");
  EXPECT_EQ(settled(add("shop", "close the ticket"))["failed_mcp_servers"], json{"tickets"});
  for (const Words& words : {Words{"show", "1"}, {"digest"}}) {
    EXPECT_THAT(succeed(words), HasSubstr("an MCP server failed to start: tickets"));
  }
}

}  // namespace
}  // namespace cmdq::test
