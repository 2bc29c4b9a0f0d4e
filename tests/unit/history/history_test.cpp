#include "core/history/history.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "core/os/temporary_directory.hpp"
#include "core/queue/task.hpp"
#include "core/text/text.hpp"

namespace cmdq::history {
namespace {

using nlohmann::json;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Optional;

std::string captured(const std::string& name) {
  return os::read_file(CMDQ_TESTS_DIR "/fixtures/transcripts/" + name, std::string::npos)
      .value_or("");
}

std::string user(const json& content) {
  return json{{"type", "user"}, {"cwd", "/a"}, {"message", {{"content", content}}}}.dump() + '\n';
}

std::string reply(const std::string& text, const std::string& model = "claude-sonnet-5-6",
                  int tokens = 100'000) {
  return json{{"type", "assistant"},
              {"message",
               {{"model", model},
                {"content", {{{"type", "text"}, {"text", text}}}},
                {"usage", {{"input_tokens", 0}, {"cache_read_input_tokens", tokens}}}}}}
             .dump() +
         '\n';
}

class Transcript : public ::testing::Test {
 protected:
  History history_of(const std::string& content, Agent agent = Agent::claude) {
    os::write_file(file_, content);
    reader_ = agents::transcripts_in(agent, directory.path());
    return {*reader_, file_, settings};
  }

  // Each as "question > part > part".
  std::vector<std::string> exchanges(const std::string& content, Agent agent = Agent::claude,
                                     const std::vector<text::Range>& chosen = {}) {
    std::vector<std::string> found;
    history_of(content, agent)
        .read(
            chosen,
            {.on_question =
                 [&](const Question& asked) { return !found.emplace_back(asked.text).empty(); },
             .on_reply = [&](std::string_view part) { found.back().append(" > ").append(part); }});
    return found;
  }

  agents::Outline outline(const std::string& content, Agent agent = Agent::claude) {
    history_of(content, agent);
    return reader_->outline("id", file_, [](const std::string& /*path*/) { return true; })
        .value_or(agents::Outline{.path = "none"});
  }

  os::TemporaryDirectory directory;
  config::Settings settings = config::default_settings();

 private:
  os::Path file_ = directory.path() / "session.jsonl";
  std::unique_ptr<agents::Transcripts> reader_;
};

TEST_F(Transcript, OfClaudeHasOnlyWhatThePersonAsked) {
  EXPECT_THAT(exchanges(captured("claude-terminal.jsonl")),
              ElementsAre("first question > pong > pong", "second question",
                          "typed mid turn > after tool", "/greet bob > after tool",
                          "!echo shell > after tool", "background > bg started > bg done",
                          "after compaction > long", "more > long", "interrupted"));
  const agents::Outline found = outline(captured("claude-terminal.jsonl"));
  EXPECT_EQ(found.path, "/home/user/shop");
  EXPECT_EQ(found.name, "My title");
  EXPECT_TRUE(found.is_interactive && found.updated_at);
}

TEST_F(Transcript, OfCodexHasOnlyWhatThePersonAsked) {
  os::write_file(
      directory.path() / "session_index.jsonl",
      "{\"id\":\"id\",\"thread_name\":\"Old\"}\n{\"id\":\"id\",\"thread_name\":\"New\"}\n");
  EXPECT_THAT(exchanges(captured("codex-terminal.jsonl"), Agent::codex),
              ElementsAre("second > pong"));
  const agents::Outline found = outline(captured("codex-terminal.jsonl"), Agent::codex);
  EXPECT_EQ(found.path, "/home/user/shop");
  EXPECT_EQ(found.name, "New");
  EXPECT_TRUE(found.is_interactive);
  EXPECT_THAT(found.context_percent, Optional(DoubleNear(100.0 * 12 / 258400, 1e-9)));
}

TEST_F(Transcript, SkipsBrokenAndUnknownLinesAndTakesCrlfAndABom) {
  const std::string clean = user("하나") + reply("one") + user("two");
  const auto expected = exchanges(clean);
  EXPECT_THAT(expected, ElementsAre("하나 > one", "two"));
  EXPECT_EQ(exchanges("\xEF\xBB\xBF" + text::replace_all(clean, "\n", "\r\n\r\n")), expected);
  const std::string junk =
      "[1]\nnull\n\xff\xfe\n{\"type\":\"new\"}\n{\"type\":\"user\",\"message\":7}\n{\"ty";
  EXPECT_EQ(exchanges(junk + text::replace_all("\n" + clean, "\n", "\n" + junk + "\n") + junk),
            expected);
  EXPECT_EQ(outline(junk).path, "none");
}

TEST_F(Transcript, ReadsWorkThatCmdqContinuedAsOneReply) {
  const std::string usual = std::exchange(settings.continuation_prompt, "Go on\n");
  EXPECT_THAT(exchanges(user("Fix it") + reply("a") + user(usual) + reply("limit", "<synthetic>") +
                        user("Go on\n") + reply("b") + user(tools_now_allowed) + reply("c")),
              ElementsAre("Fix it > a > b > c"));
}

TEST_F(Transcript, GivesTheChosenQuestionsAndRefusesOnesThatItLacks) {
  const std::string three =
      user("a") + reply("1") + user("b") + reply("2") + user("c") + reply("3");
  EXPECT_THAT(exchanges(three, Agent::claude, {{3, 3}, {1, 1}}), ElementsAre("a > 1", "c > 3"));
  EXPECT_NO_THROW(history_of(three).check({{1, 3}}));
  EXPECT_THROW(history_of(three).check({{2, 4}}), std::invalid_argument);
}

TEST_F(Transcript, IsSearchedByItsQuestionsWhateverTheirSpelling) {
  const History history = history_of(user("Fix the\nÉclair 결제") + reply("secret"));
  EXPECT_EQ(history.find("the  éCLAIR"), "Fix the Éclair 결제");
  EXPECT_TRUE(history.find("\u1100\u1167\u11AF"));  // 결 in separate jamo.
  EXPECT_FALSE(history.find("secret"));
}

TEST_F(Transcript, ASearchFindsWordsWhereverTheyLieAndNoneThatAreNoQuestion) {
  for (const std::size_t before : {0U, 131'000U, 131'072U, 400'000U}) {
    const std::string start = user("first") + reply(std::string(before, 'x'));
    EXPECT_EQ(history_of(start + user("The NEEDLE")).find("needle"), "The NEEDLE");
    EXPECT_TRUE(history_of(start + user(std::string(before, 'y') + " needle")).find("Needle"));
  }
  EXPECT_TRUE(
      history_of(R"({"type":"user","message":{"content":"a \uD55C \u0061b"}})").find("한 ab"));
  EXPECT_TRUE(history_of(user("ｆｕｌｌ width")).find("full"));
  EXPECT_TRUE(history_of(user("a -> b")).find("->"));

  const std::string command = user("<command-name>/model</command-name>");
  EXPECT_EQ(history_of(command + reply("a")).find("model"), "/model");
  EXPECT_FALSE(
      history_of(command + user("<local-command-stdout>Set</local-command-stdout>")).find("model"));
  EXPECT_FALSE(history_of(user("Fix it") + user(settings.continuation_prompt)).find("Continue"));
}

TEST_F(Transcript, MeasuresTheLastRealReplyAgainstItsModelsWindow) {
  const auto percent = [&](const std::string& rest) {
    return outline(user("a") + rest).context_percent;
  };
  const std::string compacted = R"({"type":"system","subtype":"compact_boundary"})"
                                "\n";
  EXPECT_EQ(percent(reply("x") + reply("limit", "<synthetic>", 0)), 25);
  EXPECT_EQ(percent(reply("x", "claude-haiku-4-5-20251001")), 50);
  EXPECT_EQ(percent(reply("x", "claude-sonnet-4-6", 300'000)), 30);
  EXPECT_EQ(percent(reply("x") + compacted), std::nullopt);
  EXPECT_EQ(percent(reply("x") + compacted + reply("y", "claude-opus-5-6", 4000)), 1);
  EXPECT_EQ(percent(""), std::nullopt);
}

TEST_F(Transcript, PrefersTheLastTitleThatAPersonGave) {
  const auto title = [](const std::string& kind, const std::string& text) {
    return json{{"type", kind + "-title"}, {kind + "Title", text}}.dump() + '\n';
  };
  EXPECT_EQ(outline(user("a") + title("ai", "1") + title("ai", "2") + reply("x")).name, "2");
  EXPECT_EQ(outline(user("a") + title("custom", "1") + title("custom", "2") + reply("x") +
                    title("ai", "3"))
                .name,
            "2");
}

}  // namespace
}  // namespace cmdq::history
