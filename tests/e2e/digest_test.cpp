#include <regex>

#include "core/text/text.hpp"
#include "core/text/times.hpp"
#include "tests/e2e/fixture.hpp"
#include "tests/git_project.hpp"

namespace cmdq::test {
namespace {

class Digest : public WithFakeClient {
 protected:
  Words notices() {
    Words titles;
    for (const json& event : query({"notifications"})) {
      if (event["kind"] == "digest") {
        titles.push_back(event["title"]);
      }
    }
    return titles;
  }
};

TEST_F(Digest, WhatNeedsYouComesFirstAndADrainedBatchNotifiesOnce) {
  make_repository(gate("shop"));
  settled(add("shop", "finish alone"));
  succeed({"pause"});
  add("shop", R"(echo ten >>a.txt; finish 'Long story.\nGoodbye.' 'It is added.')",
      {"--worktree", "--check", "true"});
  add("shop", "echo new >b.txt; finish");
  add("shop", "begin; say x; fail 'it broke'");
  succeed({"unpause"});
  cmdq({"wait"});
  EXPECT_THAT(notices(), ::testing::ElementsAre("Digest: 1 for you, 2 Done"));
  const std::string page = succeed({"digest"});
  EXPECT_THAT(page, ::testing::ContainsRegex(
                        "^Needs you \\(1\\)\n#4 Failed.*it broke.*cmdq logs 4.*Finished since"));
  EXPECT_THAT(page, ::testing::ContainsRegex(
                        "#2 Done, checked[^\n]*\n +It is added.\n +1 file[^\n]*cmdq merge 2"));
  EXPECT_THAT(
      page, ::testing::ContainsRegex("#3 Done, unchecked.*cmdq diff 3.*#1 Done, changed no files"));
  EXPECT_EQ(query({"digest", "--since", "yesterday 00:00"})["finished"].size(), 3);
  expect_refusal({"digest", "--since", "tomorrow 9:00"}, 2, "lies ahead");
}

TEST_F(Digest, ItAndThePlanAndRefusalsSpeakKoreanButJsonDoesNot) {
  settled(add("shop", "finish 끝"));
  succeed({"pause"});
  add("shop", "finish 다음");
  set("ui.language", "ko");
  for (const std::string& page :
       {succeed({"digest"}), succeed({"plan"}), cmdq({"accept", "1"}).err}) {
    // Three English words in a row would be a sentence, unless they are a command.
    EXPECT_FALSE(std::regex_search(std::regex_replace(page, std::regex("`[^`]*`"), ""),
                                   std::regex("[A-Za-z]+ [a-z]+ [a-z]+")))
        << page;
  }
  EXPECT_EQ(show("2")["reason"], "the queue is paused; run `cmdq unpause`");
  EXPECT_EQ(show("2")["reason_code"], "queue_paused");
}

TEST_F(Digest, CqAdvisesItsOwnCommands) {
  home.use_program(CMDQ_BUILD_DIR "/bin/cq");
  settled(add("shop", "begin; say x; fail broke", {"--agent", "claude"}));
  EXPECT_EQ(query({"digest"})["needs_you"][0]["next_command"], "cq logs 1");
  for (const std::string& output : {succeed({"digest"}), show("1")["next_step"].dump()}) {
    EXPECT_THAT(output, ::testing::AllOf(HasSubstr("cq logs 1"), Not(HasSubstr("cmdq logs"))));
  }
}

TEST_F(Digest, AQueueThatCannotMoveNeedsYou) {
  add("shop", "finish", {"--at", "tomorrow 23:00"});
  EXPECT_THAT(succeed({"digest"}), HasSubstr("Nothing needs you"));
  succeed({"pause"});
  add("shop", "finish");
  EXPECT_THAT(succeed({"digest"}), HasSubstr("2 tasks cannot start without you"));
  EXPECT_EQ(query({"digest"})["stuck_tasks"], 2);
}

TEST_F(Digest, ItFitsAScreen) {
  succeed({"pause"});
  for (int count = 0; count < 12; ++count) {
    add("shop", count % 3 == 0 ? "begin; say x; fail broke" : "finish " + std::string(200, 'x'));
  }
  succeed({"unpause"});
  cmdq({"wait"});
  home.environment()["NO_COLOR"] = "1";
  const std::string page = on_terminal({"digest"}, "").out;
  EXPECT_THAT(page, HasSubstr("digest --all"));
  EXPECT_LT(std::ranges::count(page, '\n'), 24);
  for (const std::string& line : text::split(page, '\n')) {
    EXPECT_LE(text::width(line), 80) << line;
  }
}

TEST_F(Digest, WithAReturnTimeItGoesOutThenAndNotBefore) {
  // A zone whose offset has seconds, in which it is now 08:59:50.
  const auto now = std::chrono::system_clock::now();
  const std::chrono::hh_mm_ss offset(std::chrono::floor<std::chrono::seconds>(
      (now.time_since_epoch() - std::chrono::seconds((9 * 3600) - 10)) % std::chrono::days(1)));
  home.environment()["TZ"] = "AAA" + std::to_string(offset.hours().count()) + ':' +
                             std::to_string(offset.minutes().count()) + ':' +
                             std::to_string(offset.seconds().count());
  set("budget.back_at", "09:00");
  const double back_at = parse_time(query({"plan"})["back_at"]);
  settled(add("shop", "finish"));
  eventually("the digest", [&] { return !notices().empty(); });
  EXPECT_THAT(notices(), ::testing::ElementsAre("Digest: 0 for you, 1 Done"));
  for (const json& event : query({"notifications"})) {
    EXPECT_TRUE(event["kind"] != "digest" || parse_time(event["at"]) >= back_at);
  }
}

}  // namespace
}  // namespace cmdq::test
