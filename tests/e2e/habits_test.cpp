#include "core/text/times.hpp"
#include "tests/e2e/jumping_clock.hpp"

namespace cmdq::test {
namespace {

using namespace std::chrono_literals;

// On each day of two weeks the person has worked for the three hours that now lie ahead.
class LearntReserve : public WithJumpingClock<EndToEnd> {
 protected:
  LearntReserve() { home.environment().emplace("TZ", "UTC"); }

  void save_session(const std::string& id, const std::string& entrypoint) {
    std::string lines;
    const auto ask = [&](text::Moment at) {
      const json usage{{"input_tokens", 10}, {"output_tokens", 1000}};
      lines += json{{"type", "assistant"},
                    {"entrypoint", entrypoint},
                    {"timestamp", text::rfc3339(at)},
                    {"message",
                     {{"id", entrypoint + text::rfc3339(at)},
                      {"content", "A secret plan"},
                      {"usage", usage}}}}
                   .dump() +
               '\n';
    };
    for (int day = 14; day > 0; --day) {
      for (auto time = 0min; time < 3h; time += 15min) {
        ask(start - std::chrono::days(day) + time);
      }
    }
    for (auto time = 88min; time > 30min; time -= 5min) {
      ask(start - time);
    }
    os::write_file(home.make_project(".claude/projects/-shop") / (id + ".jsonl"), lines);
  }

  void report(int percent) {
    const auto window = [&](int used, std::chrono::hours left) {
      return json{{"used_percentage", used},
                  {"resets_at", std::chrono::system_clock::to_time_t(start + left)}};
    };
    hook({"statusline"},
         json{{"session_id", "own"},
              {"rate_limits", {{"five_hour", window(percent, 3h)}, {"seven_day", window(10, 72h)}}}}
             .dump());
  }

  json ceiling() { return query({"status"})["accounts"][0]["ceilings"]["five_hour"]; }

  const text::Moment start = std::chrono::system_clock::now();
};

TEST_F(LearntReserve, HoldsATaskFromTheFirstDayAndMeltsBeforeTheReset) {
  save_session("own", "cli");
  save_session("forked", "cli");
  report(60);
  script(R"({"first": [{"used": 61, "reset_in": 10800}]})");
  const std::string first = "1";
  EXPECT_THAT(succeed({"add", "-C", home.make_project("shop"), "first"}),
              ::testing::AllOf(HasSubstr("for you until"), HasSubstr("next try"),
                               HasSubstr("`cmdq run 1`")));
  EXPECT_NEAR(ceiling()["percent"].get<double>(), 30, 12);
  EXPECT_THAT(succeed({"usage", "--habits"}), HasSubstr("██"));
  EXPECT_GT(parse_time(query({"plan"})["tasks"][0]["earliest"]),
            std::chrono::system_clock::to_time_t(start + 1h));
  EXPECT_EQ(requests().size(), 0);

  jump_to("+2h");
  succeed({"start"});
  EXPECT_EQ(settled(first)["status"], "done");
  EXPECT_NEAR(ceiling()["percent"].get<double>(), 78, 12);
  EXPECT_THAT(contents(home.paths().store()) + contents(home.paths().store().string() + "-wal"),
              Not(HasSubstr("A secret plan")));
}

TEST_F(LearntReserve, GoesWhileThePersonIsAwayOrHasTurnedItOff) {
  save_session("own", "cli");
  report(60);
  EXPECT_EQ(query({"usage", "--habits"})[0]["known"], true);
  EXPECT_EQ(ceiling()["budget"], "budget.auto");
  EXPECT_FALSE(query({"away", "until", "tomorrow", "23:00"})["away_until"].is_null());
  EXPECT_EQ(ceiling(), nullptr);
  succeed({"back"});
  EXPECT_EQ(ceiling()["budget"], "budget.auto");
  for (const char* typed :
       {"3일", "for a week", "월요일 09:00까지", "until next monday", "tomorrow"}) {
    succeed({"away", typed});
  }
  succeed({"back"});
  for (const char* typed : {"soon", "now", "0d"}) {
    expect_refusal({"away", typed}, 2, "`cmdq away 3d`");
  }
  set("budget.auto", "false");
  EXPECT_EQ(settled(add("shop", "first"))["status"], "done");
}

TEST_F(LearntReserve, LearnsNothingFromHeadlessSessions) {
  save_session("queued", "sdk-cli");
  report(60);
  EXPECT_EQ(settled(add("shop", "first"))["status"], "done");
  EXPECT_EQ(query({"usage", "--habits"})[0]["known"], false);
}

TEST_F(LearntReserve, TheDigestOwnsUpToALimitThatThePersonMet) {
  script(
      R"({"first": [{"used": 20, "tool": "Read", "input": {"file_path": "x"}, "reset_in": 10800}, {"used": 90, "reset_in": 10800}]})");
  settled(add("shop", "first"));
  EXPECT_EQ(query({"digest"})["limits_met"], json::array());
  hook({"event"}, json{{"session_id", "own"},
                       {"cwd", gate("shop")},
                       {"hook_event_name", "UserPromptSubmit"},
                       {"prompt", "Go on"}}
                      .dump());
  report(100);
  succeed({"usage"});
  EXPECT_THAT(
      succeed({"digest"}),
      HasSubstr("you met a limit of claude, where the queue had used 70% of the 5-hour window"));
}

}  // namespace
}  // namespace cmdq::test
