// A session that has outgrown the model's context goes on in a new one.

#include "tests/e2e/fixture.hpp"
#include "tests/git_project.hpp"

namespace cmdq::test {
namespace {

class FullContext : public EndToEnd {
 protected:
  std::string finish_a_task() {
    make_repository(gate("shop"));
    script(json{{"port it",
                 {{{"tool", "Write"},
                   {"input", {{"file_path", gate("shop/new.txt")}, {"content", "half way\n"}}}},
                  {{"text", "the parser is ported"}}}}}
               .dump());
    const std::string id = add("shop", "port it");
    EXPECT_EQ(settled(id)["status"], "done");
    return id;
  }

  json too_long = {{"status", 400}, {"text", "prompt is too long: 250000 tokens > 200000 maximum"}};
};

TEST_F(FullContext, AReplyGoesOnInANewSessionThatIsToldThePromptTheLastReplyAndTheDiff) {
  const auto id = finish_a_task();
  const json first_session = show(id)["session_id"];
  // The first key that matches decides, so the client cannot compact the old session either.
  script(json{
      {"An earlier session", {{{"text", "documented"}}}}, {"aside:", {too_long}}, {"e", {too_long}}}
             .dump());
  succeed({"reply", id, "now document it"});
  const json task = settled(id);
  EXPECT_EQ(task["response"], "documented");
  EXPECT_NE(task["session_id"], first_session);
  EXPECT_THAT(
      requests().back()["user_texts"].dump(),
      ::testing::ContainsRegex("the parser is ported.*\\+half way.*port it.*now document it"));
}

TEST_F(FullContext, ALaterStepIsToldWhatTheEarlierOnesWereAskedAndChanged) {
  const auto id = finish_a_task();
  succeed({"reply", id, "never touch the schema"});
  settled(id);
  script(json{
      {"An earlier session", {{{"text", "tested"}}}}, {"aside:", {too_long}}, {"e", {too_long}}}
             .dump());
  EXPECT_EQ(settled(add("shop", "now test it", {"--under", id}))["response"], "tested");
  EXPECT_THAT(
      requests().back()["user_texts"].dump(),
      ::testing::ContainsRegex("port it.*never touch the schema.*\\+half way.*now test it"));
}

TEST_F(FullContext, AReplyThatIsItselfTooLongFailsOnceAndTheAdviceWorks) {
  const auto id = finish_a_task();
  script(
      json{{"aside:", {too_long}}, {"endless", {too_long}}, {"port it", {{{"text", "shortened"}}}}}
          .dump());
  succeed({"reply", id, "an endless reply"});
  const json task = settled(id);
  EXPECT_EQ(task["status"], "failed");
  EXPECT_EQ(task["runs"], 3);
  EXPECT_THAT(task["next_step"].dump(), HasSubstr("`cmdq reply 1 TEXT`"));
  succeed({"reply", id, "a short reply"});
  EXPECT_EQ(settled(id)["response"], "shortened");
  EXPECT_THAT(requests().back()["user_texts"].dump(),
              ::testing::ContainsRegex("the parser is ported.*port it.*a short reply"));
}

}  // namespace
}  // namespace cmdq::test
