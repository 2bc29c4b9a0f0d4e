#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

using Commands = WithFakeClient;

struct Refusal {
  Words words;
  int code = 0;
  std::string cause;
};

// What the operations refuse is tested in process. This is about the command line's own input.
TEST_F(Commands, BadInputNamesItsCauseAndChangesNothing) {
  settled(add("shop", "finish"));
  succeed({"pause"});
  add("shop", "finish");
  os::write_file(gate("huge"), std::string((1U << 20U) + 1, 'x'));
  os::write_file(gate("utf16"), std::string("\xFF\xFEh\0i\0", 6));
  const json before = query({"list"});

  const std::vector<Refusal> refusals{
      {{"add"}, 2, "give the text"},
      {{"add", "-"}, 2, "empty"},
      {{"add", "-f", "huge"}, 2, "1 MiB"},
      {{"add", "-f", "utf16"}, 2, "UTF-8"},
      {{"add", "-f", "missing"}, 2, "no file"},
      {{"add", "fix", "the", "tests"}, 2, "quotes"},
      {{"wait", "1", "99"}, 2, "no task #99"},
      {{"wait", "1", "--soon"}, 2, "--soon"},
      {{"wait", "--timeout", "soon"}, 2, "seconds"},
      {{"list", "--status", "sleepy"}, 2, "waiting_limit"},
      {{"config", "set", "queue.max_auto_runs", "21"}, 2, "1 to 20"},
      {{"config", "get", "max_attempts"}, 2, "run.max_attempts"},
      {{"resume", "no-such"}, 2, "no session"},
      {{"frobnicate"}, 2, "--help"},
      {{"result", "2"}, 1, "no result"},
  };
  for (const Refusal& refusal : refusals) {
    SCOPED_TRACE(text::join(refusal.words, " "));
    const os::Finished finished = cmdq(refusal.words);
    EXPECT_EQ(finished.code, refusal.code);
    EXPECT_EQ(finished.out, "");
    EXPECT_THAT(finished.err, HasSubstr(refusal.cause));
  }
  EXPECT_EQ(query({"list"}), before);
}

TEST_F(Commands, EveryCommandHasHelpWithAnExample) {
  const std::string overview = succeed({"--help"});
  for (const std::string& name :
       text::split("term tell held snippet history bookmark attachment "
                   "usage sessions notifications promote setup uninstall service doctor "
                   "add list show result logs wait cancel retry reply accept rm "
                   "status start stop restart pause unpause probe config demo",
                   ' ')) {
    EXPECT_THAT(text::replace_all(overview, "\n", " "), HasSubstr(' ' + name + ' '));
    EXPECT_THAT(succeed({name, "--help"}), HasSubstr("Example:\n  cmdq " + name));
  }
  EXPECT_THAT(succeed({"--version"}), ::testing::MatchesRegex("cmdq [0-9.]+\n"));
}

TEST_F(Commands, TheOverviewFitsOneScreenAndASlipGetsTheNearestCommand) {
  const Words lines = text::split(succeed({"--help"}), '\n');
  EXPECT_LT(lines.size(), 24);
  for (const std::string& line : lines) {
    EXPECT_LE(text::width(line), 80) << line;
  }
  expect_refusal({"lsit"}, 2, "Did you mean list?");
  expect_refusal({"Digets"}, 2, "Did you mean digest?");
  expect_refusal({"notif"}, 2, "Did you mean notifications?");
  expect_refusal({"routine", "puase"}, 2, "Did you mean pause?");
  expect_refusal({"list", "--al"}, 2, "Did you mean --all?");
  expect_refusal({"config", "set", "run.chek", "true"}, 2, "Did you mean run.check?");
  expect_refusal({"frobnicate"}, 2, "\"frobnicate\". `cmdq --help`");
}

TEST_F(Commands, JsonIsOneDocumentWithTheDocumentedFields) {
  const json task = query({"add", "finish hello", "--follow"});
  for (const std::string& field :
       text::split("id status reason prompt path agent account model priority parent session_id "
                   "not_before runs created_at started_at finished_at response handed_off branch",
                   ' ')) {
    EXPECT_TRUE(task.contains(field)) << field;
  }
  EXPECT_GE(parse_time(task["finished_at"]), parse_time(task["created_at"]));
  EXPECT_EQ(query({"list"}), json::array({task}));
  EXPECT_EQ(query({"list", "--status", "Needs you,DONE"}), json::array({task}));
  EXPECT_EQ(query({"wait", "1"}), json::array({task}));
  EXPECT_EQ(query({"result", "1"})["response"], "hello");
  EXPECT_TRUE(query({"logs", "broker"}).is_array());
  EXPECT_EQ(query({"pause"})["broker"]["paused"], true);
  EXPECT_EQ(query({"reply", "1", "more"})["status"], "queued");
  EXPECT_EQ(query({"cancel", "1"})["status"], "cancelled");
  EXPECT_EQ(query({"retry", "1"})["status"], "queued");
  EXPECT_EQ(query({"rm", "1"})["removed"], true);
  for (const char* name : {"unpause", "probe", "restart", "start"}) {
    EXPECT_EQ(query({name})["broker"]["running"], true);
  }
  EXPECT_EQ(query({"stop"})["broker"]["running"], false);
  EXPECT_EQ(add("shop", "finish"), "2");
}

TEST_F(Commands, ToDoNeverRunsUntilItIsPromotedToTheEndOfTheQueue) {
  const auto later = add("shop", "echo later >> ~/order; finish", {"--todo"});
  succeed({"wait"});
  succeed({"pause"});
  EXPECT_EQ(show(later)["status"], "todo");
  EXPECT_EQ(cmdq({"retry", later}).code, 1);
  add("shop", "echo sooner >> ~/order; finish");
  succeed({"promote", later});
  succeed({"unpause"});
  EXPECT_EQ(settled(later)["status"], "done");
  EXPECT_EQ(contents(gate("order")), "sooner\nlater\n");
}

TEST_F(Commands, OnATerminalTheListFitsAndCannotBeHijacked) {
  succeed({"pause"});
  add("가게", "\x1b]0;title\x07 한국어로 쓴 아주 길고 긴 프롬프트가 여기에 계속 이어집니다");
  add("shop", "plain");
  EXPECT_THAT(on_terminal({"list"}, "").out, HasSubstr("\x1b[1m"));
  home.environment()["NO_COLOR"] = "1";
  const std::string table = on_terminal({"list"}, "", 50).out;
  EXPECT_THAT(table, Not(HasSubstr("\x1b")));
  EXPECT_THAT(table, HasSubstr("가게     ␛]0"));
  EXPECT_THAT(table, HasSubstr("shop     plain"));
  for (const std::string& line : text::split(table, '\n')) {
    EXPECT_LE(text::width(line), 50) << line;
  }
}

TEST_F(Commands, ConfigSetTakesListsAndConfigEditChecksTheResult) {
  succeed({"config", "set", "run.allow", "Bash(a, b)", "Read"});
  EXPECT_EQ(query({"config", "get", "run.allow"}), (json{"Bash(a, b)", "Read"}));
  set("run.allow", R"json(["Bash(c, d)", "Edit"])json");
  EXPECT_EQ(query({"config", "list"})["run.allow"], (json{"Bash(c, d)", "Edit"}));
  set("run.allow", "[]");
  EXPECT_EQ(succeed({"config", "get", "run.allow"}), "[]\n");

  home.environment()["EDITOR"] = "echo 'max_attempts = 0' >>";
  EXPECT_THAT(cmdq({"config", "edit"}).err, HasSubstr("run.max_attempts"));
  EXPECT_EQ(succeed({"config", "get", "RUN.max_attempts"}), "1\n");
}

}  // namespace
}  // namespace cmdq::test
