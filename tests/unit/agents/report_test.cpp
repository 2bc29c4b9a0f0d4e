#include "core/agents/report.hpp"

#include <gtest/gtest.h>

#include "core/agents/repeats.hpp"

namespace cmdq::agents {
namespace {

TEST(Report, TextThatIsNoReportIsTheReply) {
  for (const std::string text :
       {"Done.", "", R"({"total": 5})", R"({"outcome": "done", "reply": "cut)"}) {
    EXPECT_EQ(read_answer(text).reply, text);
    EXPECT_FALSE(read_answer(text).report);
  }
}

TEST(Report, ABrokenOneCanWithholdDoneButNotGiveIt) {
  EXPECT_FALSE(read_answer(R"({"outcome": "done", "reply": "Yes."})").report);
  const Answer asking = read_answer(R"({"outcome": "Question", "reply": "Which one?"})");
  EXPECT_EQ(asking.report.value_or(AgentReport()).claim, Claim::question);
  EXPECT_EQ(asking.report.value_or(AgentReport()).cause, "Which one?");
}

TEST(Report, TheQuestionIsFoundInALongReply) {
  const Answer answer =
      read_answer(R"({"outcome": "question", "summary": "Began refunds", "reply": ")" +
                  std::string(400, 'x') + R"(\n카드로 환불할까요?\nThanks."})");
  EXPECT_EQ(answer.report.value_or(AgentReport()).cause, "카드로 환불할까요?");
}

TEST(Repeats, ACycleCountsUntilSomethingIsNew) {
  Repeats repeats;
  std::size_t count = 0;
  for (std::size_t turn = 0; turn < 12; ++turn) {
    count = repeats.take(turn % 3, 7);
  }
  EXPECT_EQ(count, 9);
  EXPECT_EQ(repeats.take(0, 800), 0);
}

TEST(Repeats, AFailureIsTheSameWhateverTimeItTookButProgressIsNot) {
  EXPECT_EQ(fingerprint_of_result("1 failed in 0.31s", true),
            fingerprint_of_result("1 failed in 1.2s", true));
  EXPECT_NE(fingerprint_of_result("2 failed in 0.31s", true),
            fingerprint_of_result("1 failed in 0.31s", true));
  EXPECT_NE(fingerprint_of_result("at 12.5%", true), fingerprint_of_result("at 13.5%", true));
}

}  // namespace
}  // namespace cmdq::agents
