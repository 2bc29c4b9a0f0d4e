#include "tests/e2e/fixture.hpp"
#include "tests/git_project.hpp"

namespace cmdq::test {
namespace {

class FallingBack : public EndToEnd {
 protected:
  FallingBack() { set_up_codex(); }
  json limit = {{"limit", "five_hour"}, {"reset_in", 7200}};
};

TEST_F(FallingBack, ALimitedTaskAndItsChainMoveToCodexWithWhatWasDone) {
  make_repository(gate("shop"));
  const json write{{"tool", "Write"},
                   {"input", {{"file_path", gate("shop/new.txt")}, {"content", "half way\n"}}}};
  script(
      json{{"port it", {write, {{"text", "the parser is ported"}}, limit, {{"text", "by codex"}}}}}
          .dump());
  succeed({"pause"});
  const auto id = add("shop", "port it",
                      {"--fallback-agent", "Codex", "--model", "opus", "--check",
                       "test -e ../checked || { touch ../checked; false; }"});
  const auto child = add("shop", "then this", {"--under", id});
  const auto stays = add("shop", "not asked for");
  succeed({"unpause"});
  EXPECT_EQ(settled(child)["agent"], "codex");
  const json task = show(id);
  EXPECT_EQ(task["response"], "by codex");
  EXPECT_EQ(task["result"], "checked");
  EXPECT_EQ(task["moved_from"]["session_id"], requests().at(0)["session"]);
  EXPECT_THAT(requests().at(3)["user_texts"].dump(),
              ::testing::ContainsRegex("the parser is ported.*\\+half way.*port it"));
  EXPECT_NE(requests().at(3)["model"], "opus");
  EXPECT_EQ(requests().back()["session"], task["session_id"]);
  EXPECT_THAT(succeed({"show", id}), HasSubstr("handed over from claude to codex"));
  EXPECT_EQ(show(stays)["agent"], "claude");
  EXPECT_EQ(show(stays)["runs"], 0);
}

TEST_F(FallingBack, IfTheOtherIsLimitedTooItKeepsItsOwnSession) {
  script(json{{"go", {limit, limit, {{"text", "went"}}}}}.dump());
  const auto id = add("shop", "go", {"--agent", "codex", "--fallback-agent", "claude"});
  await_requests(2);
  eventually("its return", [&] {
    const json task = show(id);
    return task["runs"] == 2 && task["status"] == "waiting_limit" && task["agent"] == "codex";
  });
  EXPECT_EQ(show(id)["session_id"], requests().at(0)["session"]);
  EXPECT_EQ(show(id)["moved_from"], nullptr);
  expect_refusal({"add", "x", "--fallback-agent", "claude"}, 2, "names the other one");
}

TEST_F(FallingBack, AModeThatOnlyReadsByTheSettingsStaysSo) {
  set("run.permission_mode", "plan");
  script(json{{"go", {limit, {{"text", "went"}}}}}.dump());
  const json task = settled(add("shop", "go", {"--fallback-agent", "codex"}));
  EXPECT_EQ(task["agent"], "codex");
  EXPECT_EQ(task["permission_mode"], "read-only");
}

TEST_F(FallingBack, WhatTheFirstAgentWasDeniedDoesNotCountAgainstTheSecond) {
  const json denied{{"tool", "Bash"}, {"input", {{"command", "perl -e 'mkdir q(x)'"}}}};
  script(json{{"go", {denied, limit, {{"text", "went"}}}}}.dump());
  const json task = settled(add("shop", "go", {"--fallback-agent", "codex"}));
  EXPECT_EQ(task["agent"], "codex");
  EXPECT_EQ(task["status"], "done");
}

TEST_F(FallingBack, ChildrenHaveItOnlyWhileTheirParentDoes) {
  const auto id = add("shop", "go", {"--todo", "--fallback-agent", "codex", "--spare"});
  const auto child = add("shop", "stays", {"--under", id});
  const auto leaver = add("shop", "leaves", {"--under", id});
  succeed({"detach", leaver});
  EXPECT_EQ(show(leaver)["fallback_agent"], nullptr);
  EXPECT_EQ(show(child)["fallback_agent"], "codex");
  succeed({"edit", id, "--fallback-agent", "", "--no-spare"});
  EXPECT_EQ(show(child)["fallback_agent"], nullptr);
  EXPECT_EQ(show(child)["spare"], false);
}

}  // namespace
}  // namespace cmdq::test
