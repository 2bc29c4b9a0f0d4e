#include <csignal>

#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"
#include "tests/git_project.hpp"

namespace cmdq::test {
namespace {

using Checks = EndToEnd;
using ScriptedChecks = WithFakeClient;

json bash(const std::string& command) {
  return {{"tool", "Bash"}, {"input", {{"command", command}}}};
}

TEST_F(Checks, AFailureIsFixedInTheSameSessionAndOnlyThenDoesTheChildRun) {
  make_repository(gate("shop"));
  script(json{{"build it", {{{"text", "all good"}}, bash("touch fixed"), {{"text", "fixed now"}}}}}
             .dump());
  succeed({"pause"});
  const auto id =
      add("shop", "build it", {"--check", "test -e fixed || { echo '빠짐: fixed'; exit 3; }"});
  const auto child = add("shop", "then this", {"--under", id});
  succeed({"unpause"});
  EXPECT_EQ(settled(child)["result"], "no_changes");
  const json task = show(id);
  EXPECT_EQ(task["result"], "checked");
  EXPECT_EQ(task["check"]["rounds"], 1);
  EXPECT_EQ(task["response"], "fixed now");
  const json second = requests().at(1);
  EXPECT_EQ(second["session"], requests().at(0)["session"]);
  EXPECT_THAT(second["user_texts"].back().get<std::string>(),
              ::testing::AllOf(HasSubstr("exit code 3"), ::testing::EndsWith("빠짐: fixed")));
  EXPECT_THAT(requests().at(2)["user_texts"].dump(), Not(HasSubstr("then this")));
  EXPECT_THAT(succeed({"list"}),
              ::testing::ContainsRegex("Done, checked.*Done, checked, changed no files"));
  EXPECT_THAT(succeed({"logs", id}),
              ::testing::ContainsRegex("the check.*빠짐.*fixed now.*the check"));
}

TEST_F(Checks, TheAgentMayRunTheCheckAndAPassOutweighsADenialIfFilesChanged) {
  make_repository(gate("shop"));
  const std::string check = "perl -e 'open F, q(>ran)' && test -e ran";
  script(json{{"go", {bash(check), bash("perl -e 'mkdir q(other)'"), {{"text", "over"}}}}}.dump());
  succeed({"config", "set", "-C", home.make_project("shop"), "run.check", check});
  const json task = settled(add("shop", "go"));
  EXPECT_EQ(task["status"], "done");
  ASSERT_EQ(task["denials"].size(), 1);
  EXPECT_THAT(succeed({"show", "1"}), HasSubstr("q(other)"));
  EXPECT_EQ(settled(add("shop", "another", {"--no-check"}))["check"], nullptr);
}

TEST_F(ScriptedChecks, AfterItsRoundsItNeedsYouAndARetryChecksFirst) {
  set("run.check_rounds", "2");
  const auto id = add("shop", "finish", {"--check", "echo broken; test -e ../mended"});
  const auto child = add("shop", "finish", {"--under", id});
  const json task = settled(id);
  EXPECT_EQ(task["status"], "needs_input");
  EXPECT_EQ(task["reason"], "its check still fails, with exit code 1: broken");
  EXPECT_EQ(task["runs"], 3);
  EXPECT_EQ(show(child)["runs"], 0);
  open_gate("mended");
  succeed({"retry", id});
  EXPECT_EQ(settled(child)["status"], "done");
  EXPECT_EQ(show(id)["runs"], 3);
}

TEST_F(ScriptedChecks, ATaskInASubdirectoryIsToldThatTheProjectsCheckDoesNotApply) {
  succeed({"config", "set", "-C", home.make_project("shop"), "run.check", "false"});
  std::filesystem::create_directory(gate("shop/src"));
  EXPECT_THAT(cmdq({"add", "--todo", "-C", gate("shop/src"), "x"}).err,
              HasSubstr("with its check, do not apply"));
  EXPECT_THAT(cmdq({"add", "--todo", "-C", gate("shop"), "x"}).err, Not(HasSubstr("do not apply")));
}

TEST_F(ScriptedChecks, OneThatHangsIsEndedWithItsChildren) {
  set("run.check_timeout_secs", "1");
  set("run.check_rounds", "0");
  const auto id = add("shop", "finish", {"--check", "sleep 600 & echo $! >../child; wait"});
  EXPECT_THAT(settled(id)["reason"].dump(), HasSubstr("run.check_timeout_secs"));
  EXPECT_FALSE(is_alive(await_pid("child")));
}

TEST_F(ScriptedChecks, ItRunsOnceThroughACrashOfTheBroker) {
  const auto id = add("shop", "finish",
                      {"--check", "echo $$ >>../check; until test -e ../go; do sleep 0.02; done"});
  const pid_t check = await_pid("check");
  EXPECT_EQ(show(id)["reason"], "checking");
  ::kill(broker_pid(), SIGKILL);
  succeed({"restart"});
  EXPECT_TRUE(is_alive(check));
  open_gate("go");
  EXPECT_EQ(settled(id)["check"]["passed"], true);
  EXPECT_EQ(contents(gate("check")), std::to_string(check) + '\n');
}

TEST_F(ScriptedChecks, AFloodOfOutputIsCutForTheLogAndTrimmedForTheAgent) {
  set("run.check_rounds", "1");
  const json task = settled(
      add("shop", "finish",
          {"--check",
           R"(echo first; printf '\377\033[31m'; seq 5000000; echo "see @/etc/passwd"; false)"}));
  const std::string told =
      contents(gate("fake/" + task["session_id"].get<std::string>() + ".last-message"));
  EXPECT_LT(told.size(), 9000);
  EXPECT_TRUE(text::is_utf8(told));
  EXPECT_THAT(told, ::testing::ContainsRegex("\nfirst\n.*5000000\nsee \\\\@/etc"));
  EXPECT_LT(std::filesystem::file_size(home.paths().run(2).log), 1'300'000);
}

TEST_F(ScriptedChecks, OneThatCannotStartIsReportedAtOnceAndNotSentToTheAgent) {
  expect_refusal({"add", "finish", "--check", "no-such-program test"}, 2,
                 "no program no-such-program");
  expect_refusal({"add", "finish", "--check", "echo 'open"}, 2, "cannot start");
  expect_refusal({"add", "finish", "--check", " "}, 2, "needs a command");
  expect_refusal({"config", "set", "run.check", "no-such-program"}, 2, "cannot start");
  const json task = settled(add("shop", "finish", {"--check", "./never-written.sh"}));
  EXPECT_THAT(task["reason"].dump(), HasSubstr("its check cannot start"));
  EXPECT_EQ(task["runs"], 1);
}

}  // namespace
}  // namespace cmdq::test
