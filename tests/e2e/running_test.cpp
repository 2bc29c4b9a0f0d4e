#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

using Running = EndToEnd;

TEST_F(Running, OnePathRunsInOrderWhileOtherPathsRunBesideIt) {
  set("queue.max_auto_runs", "2");
  script(json{{"first", {{{"wait_for", gate("shop-gate")}}}},
              {"beside", {{{"wait_for", gate("blog-gate")}}}}}
             .dump());
  const auto first = add("shop", "first");
  std::filesystem::create_directory_symlink(home.root() / "shop", home.root() / "link");
  const auto second = add("link/./", "second");
  const auto third = add("shop", "third");
  const auto beside = add("blog", "beside");
  const auto over_cap = add("wiki", "over the cap");

  await_requests(2);
  EXPECT_EQ(query({"status"})["counts"], (json{{"queued", 3}, {"running", 2}}));
  EXPECT_EQ(show(second)["path"], show(first)["path"]);
  EXPECT_THAT(reason(second), HasSubstr("after #" + first));
  EXPECT_THAT(reason(over_cap), HasSubstr("queue.max_auto_runs"));

  open_gate("blog-gate");
  EXPECT_EQ(settled(beside)["status"], "done");
  EXPECT_EQ(settled(over_cap)["status"], "done");
  EXPECT_EQ(show(third)["runs"], 0);
  open_gate("shop-gate");
  succeed({"wait"});
  const auto sent = requests();
  ASSERT_EQ(sent.size(), 5);
  EXPECT_EQ(sent[3]["user_texts"], json{"second"});
  EXPECT_EQ(sent[4]["user_texts"], json{"third"});
}

TEST_F(Running, PromptsReachTheModelByteForByte) {
  const std::string awkward = "--force \"it's\" $(touch pwned) `id` \\n\n\n\t테스트를 고쳐 줘 🙂";
  os::write_file(home.root() / "prompt.txt",
                 "\xEF\xBB\xBF"
                 "from a file\r\n한글");
  add("shop", awkward);
  succeed({"add", "-C", "shop", "--", "-p"});
  succeed({"add", "-C", "shop", "-"}, "from\r\nstdin");
  succeed({"add", "-C", "shop", "-f", "prompt.txt"});
  succeed({"wait"});

  const auto sent = requests();
  ASSERT_EQ(sent.size(), 4);
  EXPECT_EQ(sent[0]["user_texts"], json{awkward});
  EXPECT_EQ(sent[1]["user_texts"], json{"-p"});
  EXPECT_EQ(sent[2]["user_texts"], json{"from\r\nstdin"});
  EXPECT_EQ(sent[3]["user_texts"], json{"from a file\n한글"});
  EXPECT_FALSE(std::filesystem::exists(home.root() / "shop/pwned"));
}

TEST_F(Running, AReplyThatQuotesALimitIsDone) {
  script(R"({"report": [{"text": "API Error: 429. You've hit your 5-hour limit · resets 6pm"}]})");
  const auto id = add("shop", "report");
  EXPECT_EQ(settled(id)["status"], "done");
  EXPECT_EQ(succeed({"result", id}), "API Error: 429. You've hit your 5-hour limit · resets 6pm\n");
  EXPECT_EQ(holds(), json::array());
  EXPECT_EQ(query({"status"})["accounts"][0]["five_hour"]["used_percent"], 25);
}

TEST_F(Running, ReplyContinuesTheSessionAndAFreshRetryLeavesIt) {
  const auto id = add("shop", "write it");
  const json session = settled(id)["session_id"];
  succeed({"reply", "#" + id, "- and test it"});
  EXPECT_EQ(settled(id)["session_id"], session);
  EXPECT_EQ(requests().back()["user_texts"], (json{"write it", "- and test it"}));

  succeed({"retry", id, "--fresh"});
  EXPECT_NE(settled(id)["session_id"], session);
  EXPECT_EQ(requests().back()["user_texts"], json{"write it"});
}

TEST_F(Running, AFailedTaskLetsTheQueueGoOnAndRetryContinuesItsSession) {
  script(R"({"too big": [{"status": 400, "text": "something odd"}]})");
  const auto failing = add("shop", "too big");
  EXPECT_EQ(settled(add("shop", "next"))["status"], "done");
  const json failed = show(failing);
  EXPECT_EQ(failed["status"], "failed");
  EXPECT_THAT(reason(failing), HasSubstr("something odd"));
  EXPECT_EQ(cmdq({"result", failing}).code, 1);

  script(R"({"too big": [{"text": "now it works"}]})");
  succeed({"retry", failing});
  EXPECT_EQ(settled(failing)["session_id"], failed["session_id"]);
  EXPECT_EQ(succeed({"result", failing}), "now it works\n");
}

TEST_F(Running, AReplyIsNotSentIntoANewSessionWhenItsOwnIsGone) {
  const auto id = add("shop", "write it");
  settled(id);
  std::filesystem::remove_all(home.root() / ".claude/projects");
  succeed({"reply", id, "now delete the rest"});
  EXPECT_EQ(settled(id)["status"], "needs_input");
  EXPECT_THAT(reason(id), HasSubstr("--fresh"));
  EXPECT_EQ(requests().size(), 1);
}

TEST_F(Running, APromptThatAHookBlocksIsNotDone) {
  os::write_file(
      home.make_project("shop/.claude") / "settings.json",
      R"({"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "exit 2"}]}]}})");
  EXPECT_EQ(settled(add("shop", "blocked"))["status"], "needs_input");
  EXPECT_EQ(requests().size(), 0);
}

TEST_F(Running, BackgroundWorkIsWaitedFor) {
  script(
      R"({"build": [{"tool": "Bash", "input": {"command": "sleep 1; touch built", "run_in_background": true}},
                       {"text": "started"}, {"text": "finished"}]})");
  const json task = settled(add("shop", "build", {"--allow", "Bash"}));
  EXPECT_EQ(task["status"], "done");
  EXPECT_EQ(task["response"], "finished");
  EXPECT_TRUE(std::filesystem::exists(home.root() / "shop/built"));
}

TEST_F(Running, FollowShowsAReadableLogAndTheLogsKeepIt) {
  script(
      R"({"look": [{"tool": "Bash", "input": {"command": "echo seen"}}, {"text": "all \u001b[31mwell"}]})");
  const std::string followed = succeed({"add", "look", "--follow"});
  EXPECT_THAT(followed, HasSubstr("> Bash: echo seen\n    seen\nall ␛[31mwell\n#1 Done"));
  EXPECT_THAT(succeed({"logs", "1"}), HasSubstr("> Bash: echo seen"));
  EXPECT_EQ(query({"logs", "1"}).back(),
            (json{{"run", 1}, {"kind", "text"}, {"text", "all \x1b[31mwell"}}));
  EXPECT_EQ(query({"logs", "1", "--raw"}).back()["type"], "result");
}

TEST_F(Running, TheDemoFinishesFromAnyShellAndCleansUp) {
  os::Command demo = home.command({"demo"});
  demo.environment = {{"TMPDIR", home.make_project("scratch")},
                      {"ANTHROPIC_BASE_URL", home.environment()["ANTHROPIC_BASE_URL"]},
                      {"CMDQ_RUN", "7"}};
  const os::Finished finished = os::run(demo);
  EXPECT_EQ(finished.code, 0) << finished.err;
  EXPECT_THAT(finished.out, HasSubstr("the model is simulated"));
  EXPECT_THAT(finished.out, HasSubstr("Waiting for reset"));
  EXPECT_THAT(finished.out, HasSubstr("greeting.txt\nHello, world"));
  EXPECT_THAT(finished.out, HasSubstr("repairing its landing"));
  EXPECT_THAT(finished.out, HasSubstr("Done: checked, merged"));
  EXPECT_THAT(finished.out, HasSubstr("Open the cafe\nwater\ntea\ncoffee"));
  EXPECT_TRUE(std::filesystem::is_empty(home.root() / "scratch"));
  EXPECT_EQ(requests().size(), 0);
}

}  // namespace
}  // namespace cmdq::test
