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

}  // namespace
}  // namespace cmdq::test
