#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

using ::testing::ElementsAre;

class Chains : public EndToEnd {};
class ChainEdits : public WithFakeClient {};

TEST_F(Chains, ThreeStepsMeetALimitInTheSecondAndFinishInOneSession) {
  script(R"({"design": [{"text": "designed"}, {"tool": "Bash", "input": {"command": "touch built"}},
                        {"limit": "five_hour", "reset_in": 3}, {"text": "built"}, {"text": "tested"}]})");
  set("limits.resume_buffer_secs", "0");
  succeed({"pause"});
  const auto first = add("shop", "design");
  const auto other = add("shop", "unrelated");
  const auto third = add("shop", "test", {"--under", first});
  const auto second = add("shop", "build", {"--under", first});
  succeed({"move", second, "--top"});
  succeed({"unpause"});

  await_status(second, "waiting_limit");
  EXPECT_EQ(show(third)["runs"], 0);
  succeed({"wait", "--timeout", "90"});

  const json session = show(first)["session_id"];
  EXPECT_EQ(show(second)["response"], "built");
  EXPECT_EQ(show(second)["runs"], 2);
  EXPECT_EQ(show(third)["response"], "tested");
  const auto asked = requests();
  ASSERT_EQ(asked.size(), 6);
  EXPECT_EQ(asked[4]["session"], session);
  EXPECT_THAT(asked[4]["user_texts"].dump(),
              ::testing::ContainsRegex("design.*build.*Continue.*test"));
  EXPECT_EQ(asked[5]["session"], show(other)["session_id"]);
  EXPECT_NE(asked[5]["session"], session);
}

TEST_F(Chains, AFailedParentKeepsItsChildrenWaitingUntilARetrySucceeds) {
  script(R"({"parent": [{"status": 400, "text": "no"}]})");
  const auto parent = add("shop", "parent");
  const auto child = add("shop", "child", {"--under", parent});
  EXPECT_EQ(settled(add("shop", "unrelated"))["status"], "done");
  EXPECT_EQ(settled(child)["reason"], "after #1 in its chain (Failed)");
  expect_refusal({"run", child}, 1, "after #1");

  script("{}");
  succeed({"retry", parent});
  EXPECT_EQ(settled(child)["status"], "done");
  EXPECT_EQ(show(child)["session_id"], show(parent)["session_id"]);
}

TEST_F(Chains, AFailedChildBlocksLaterOnesAndMarksItsParentUntilARetrySucceeds) {
  script(json{{"step two", {{{"status", 400}, {"text", "no"}}}}}.dump());
  const auto parent = add("shop", "step one");
  const auto second = add("shop", "step two", {"--under", parent});
  const auto third = add("shop", "step three", {"--under", parent});
  EXPECT_EQ(settled(third)["runs"], 0);
  EXPECT_EQ(show(parent)["reason"], "Child failed (#2)");
  EXPECT_EQ(query({"clean"})["removed"], json::array());

  succeed({"park", parent});
  EXPECT_EQ(show(third)["status"], "todo");
  EXPECT_EQ(show(parent)["reason"], "Child failed (#2)");
  script("{}");
  succeed({"promote", third});
  EXPECT_EQ(settled(third)["status"], "done");
  EXPECT_EQ(show(second)["status"], "done");
  EXPECT_EQ(show(parent)["reason"], nullptr);
  EXPECT_EQ(show(parent)["runs"], 1);
  EXPECT_EQ(query({"clean"})["removed"], json({1, 2, 3}));
}

TEST_F(Chains, AChildWhoseSessionIsGoneNeedsAPersonAndThenTakesLaterStepsAlong) {
  const auto parent = add("shop", "parent");
  settled(parent);
  std::filesystem::remove_all(gate(".claude/projects"));
  const auto child = add("shop", "child", {"--under", parent});
  const auto last = add("shop", "last", {"--under", parent});
  EXPECT_EQ(settled(child)["status"], "needs_input");

  succeed({"retry", child, "--fresh"});
  EXPECT_EQ(settled(last)["status"], "done");
  EXPECT_EQ(show(last)["session_id"], show(child)["session_id"]);
  EXPECT_NE(show(last)["session_id"], show(parent)["session_id"]);
}

TEST_F(Chains, OneStepsModelDoesNotCarryOverToTheNext) {
  const auto parent = add("shop", "parent");
  add("shop", "dear", {"--under", parent, "--model", "opus"});
  add("shop", "plain", {"--under", parent});
  succeed({"wait", "--timeout", "90"});
  ASSERT_EQ(requests().size(), 3);
  EXPECT_THAT(requests()[1]["model"].dump(), HasSubstr("opus"));
  EXPECT_EQ(requests()[2]["model"], requests()[0]["model"]);
}

TEST_F(ChainEdits, AFailedLastChildOutlastsCleanAndIsToldToStartOverWhenDetached) {
  const auto parent = add("shop", "((run == 1)) || { begin; say trying; fail broken; }; finish");
  const auto child = add("shop", "child", {"--under", parent});
  EXPECT_EQ(settled(child)["status"], "failed");
  EXPECT_EQ(query({"clean"})["removed"], json::array());
  EXPECT_THAT(cmdq({"detach", child}).err, HasSubstr("starts over"));
  EXPECT_EQ(show(parent)["reason"], nullptr);
}

TEST_F(ChainEdits, ListDrawsTheTreeAsChildrenJoinAndLeave) {
  succeed({"pause"});
  add("shop", "a");
  add("shop", "b");
  add("shop", "c", {"--under", "1"});
  add("shop", "d", {"--under", "1"});
  add("shop", "e", {"--under", "3"});
  add("shop", "f", {"--todo"});
  succeed({"chain", "6", "--under", "#4"});
  succeed({"detach", "3"});

  Words ids;
  for (const std::string& line : text::split(succeed({"list"}), '\n')) {
    if (text::contains(line, "Queued")) {
      ids.emplace_back(text::trim(line.substr(0, line.find("Queued"))));
    }
  }
  EXPECT_THAT(ids, ElementsAre("#1", "├ #5", "├ #4", "└ #6", "#3", "#2"));
  EXPECT_EQ(show("5")["parent"], 1);
  EXPECT_EQ(show("3")["parent"], nullptr);
}

TEST_F(ChainEdits, RunningAParentFromToDoBringsItsChildren) {
  const auto parent = add("shop", "finish", {"--todo"});
  const auto child = add("shop", "more", {"--under", parent});
  EXPECT_EQ(show(child)["status"], "todo");
  succeed({"run", parent});
  EXPECT_EQ(settled(child)["status"], "done");
}

TEST_F(ChainEdits, RemovingAParentStopsAndDeletesItsChildren) {
  const auto parent = add("shop", "((run == 1)) || { echo $$ >~/child; await never; }; finish");
  add("shop", "second", {"--under", parent});
  add("shop", "third", {"--under", parent});
  const pid_t child = await_pid("child");

  EXPECT_EQ(query({"rm", parent})["children"], json({2, 3}));
  EXPECT_FALSE(is_alive(child));
  EXPECT_EQ(query({"list", "--all"}), json::array());
}

}  // namespace
}  // namespace cmdq::test
