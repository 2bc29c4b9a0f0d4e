#include <gmock/gmock.h>

#include "core/agents/interactive/hook_call.hpp"
#include "core/inbox/questions.hpp"
#include "core/inbox/quiz.hpp"
#include "core/inbox/review.hpp"
#include "core/os/temporary_directory.hpp"
#include "hook/step.hpp"

namespace cmdq::inbox {
namespace {

using ::testing::HasSubstr;
using Answers = std::map<std::string, std::string>;

const Questions two{{"Sizes?", {{"S"}, {"M, L"}, {"큼"}}, true}, {"Colour?", {{"Red"}, {"Blue"}}}};

TEST(Questions, RepliesGoToThemInTurnOrByNumber) {
  const Answers expected{{"Sizes?", "S, 큼"}, {"Colour?", "Blue"}};
  EXPECT_EQ(match_replies(two, {{"s", true}, {"큼", true}, {" BLUE ", true}}), expected);
  EXPECT_EQ(match_replies(two, {{"2=2", true}, {"1=S,3", true}}), expected);
  EXPECT_EQ(match_replies(two, {{"M, L", true}, {"teal"}}),
            (Answers{{"Sizes?", "M, L"}, {"Colour?", "teal"}}));
  EXPECT_THROW(match_replies(two, {{"S", true}}), std::invalid_argument);
  EXPECT_THROW(match_replies(two, {{"S", true}, {"Red", true}, {"Blue", true}}),
               std::invalid_argument);
}

TEST(Quiz, AReplyInTheWrongFormCountsAsNoMiss) {
  QuizQuestion question;
  for (const char* reply : {"", "Well done!", R"({"grade": "great", "reason": ""})", "}{"}) {
    EXPECT_THROW(record_grade(question, "a", reply), std::runtime_error) << reply;
  }
  record_grade(question, "a", "```json\n{\"grade\": \"Partly right\", \"reason\": \"r\"}\n```");
  ASSERT_EQ(question.attempts.size(), 1);
  EXPECT_EQ(question.attempts[0].grade, Grade::partly_right);
  EXPECT_FALSE(is_settled(question));
  EXPECT_THROW(read_questions(R"({"questions": [{"hunk": 9, "question": "?"}]})", {{}}),
               std::runtime_error);
}

TEST(Review, ACommentOnRemovedLinesSaysSoAndANameMayHaveAColon) {
  Changes changes{.root = "/r",
                  .diff = {{.path = "a:1", .hunks = "@@ -4,2 +4,1 @@\n-old\n kept\n"}}};
  EXPECT_EQ(parse_place(changes, "a:1").first, 0);
  Comment comment = parse_place(changes, "a:1:4");
  comment.is_on_removed = true;
  comment.text = "Why?";
  add_comment(changes, comment);
  EXPECT_THAT(review_message(changes, "", "/r/sub"),
              HasSubstr("relative to /r.\n\na:1:4 (before the change)\n> -old\nWhy?\n"));
}

TEST(EditCard, IsADiffOfTheFileWithItsLineEndingsOrElseTheWholeInput) {
  const os::TemporaryDirectory directory;
  os::write_file(directory.path() / "a", "one\r\ntwo\r\nthree\r\n");
  const auto request = [&](const std::string& from) {
    return agents::request_in(
        {.directory = directory.path(),
         .tool = "Edit",
         .input = R"({"file_path": "a", "new_string": "two\n3", "old_string": ")" + from + "\"}"},
        {.state_dir = directory.path()});
  };
  EXPECT_THAT(std::get<git::FileDiff>(request("two\\nthree").content).hunks,
              HasSubstr(" two\r\n-three\r\n+3\r\n"));
  EXPECT_THAT(std::get<Text>(request("absent").content).text, HasSubstr("old_string: absent"));
}

TEST(StepMode, LetsOnlyPlainReadingPassUnasked) {
  const auto asks = [](const char* command) {
    return hook::may_change_a_file({.tool = "Bash", .shell_command = command});
  };
  for (const char* command :
       {"ls", "cd src && grep -rn 'x' . 2>/dev/null | head -3", "git diff HEAD"}) {
    EXPECT_FALSE(asks(command)) << command;
  }
  for (const char* command :
       {"", "touch a", "echo a>b", "ls\nrm a", "ls & rm a", "cat $(rm a)", "find . -de'l'ete",
        "git diff --output=a", "sed -i s/a/b/ c", "lsof", "rg --pre=sh x"}) {
    EXPECT_TRUE(asks(command)) << command;
  }
}

}  // namespace

}  // namespace cmdq::inbox
