#include <ctime>

#include "core/text/text.hpp"
#include "core/text/times.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

class UsageFigures : public WithFakeClient {
 protected:
  // A status-line call of a session that has spent `api_millis` on requests.
  void report(const std::string& session, const json& percent, int api_millis,
              const char* window = "five_hour") {
    hook({"statusline"},
         json{{"session_id", session},
              {"cost", {{"total_api_duration_ms", api_millis}}},
              {"rate_limits", {{window, {{"used_percentage", percent}, {"resets_at", reset}}}}}}
             .dump());
  }

  json five_hour(std::size_t account = 0) {
    const json window = query({"usage"})["accounts"][account]["five_hour"];
    return window.is_null() ? window : window["used_percent"];
  }

  void answer_with(double percent, const std::string& first = "") {
    const json window{{"utilization", percent},
                      {"resets_at", text::rfc3339(std::chrono::system_clock::from_time_t(reset))}};
    const json body{{"subscription_type", "max"},
                    {"rate_limits", {{"five_hour", window}, {"seven_day", nullptr}}}};
    os::write_file(gate("usage-answer.sh"),
                   first + "\necho '" + json{{"response", {{"response", body}}}}.dump() + "'");
  }

  std::size_t checks() { return text::split(contents(gate("usage-requests")), '\n').size(); }

  std::time_t reset = std::time(nullptr) + 7200;
};

TEST_F(UsageFigures, APercentageThatCannotBeOneIsUnknownAndHoldsNothing) {
  for (const json& percent : {json(1798229966), json(nullptr), json("full"), json(-5)}) {
    report("s", percent, 10);
    EXPECT_EQ(five_hour(), nullptr);
  }
  EXPECT_EQ(holds(), json::array());
}

TEST_F(UsageFigures, AnIdleSessionsOldFiguresNeverReplaceFreshOnesAndARealDropShows) {
  report("idle", 42, 10);
  EXPECT_EQ(five_hour(), 42);
  report("busy", 90, 10);
  report("idle", 42, 10);
  report("seen for the first time", 30, 10);
  EXPECT_EQ(five_hour(), 90);
  report("idle", 5, 20);
  report("busy", 90, 10);
  report("busy after /clear", 90, 0);
  EXPECT_EQ(five_hour(), 5);
}

TEST_F(UsageFigures, AFullWindowHoldsTheQueueAndAFreshLowerFigureHasItProbed) {
  report("s", 100, 10, "seven_day");
  const auto id = add("shop", "finish");
  succeed({"start"});
  EXPECT_EQ(show(id)["runs"], 0);
  EXPECT_EQ(parse_time(holds().at(0)["until"]), reset);
  EXPECT_THAT(succeed({"usage"}), HasSubstr("weekly limit; work resumes"));
  report("s", 3, 20, "seven_day");
  await_status(id, "done");
  EXPECT_EQ(holds(), json::array());
}

TEST_F(UsageFigures, AFullWindowHoldsNothingIfOverageIsAllowed) {
  report("s", 100, 10);
  const auto held = add("shop", "finish");
  succeed({"start"});
  EXPECT_EQ(show(held)["runs"], 0);
  set("limits.allow_overage", "true");
  await_status(held, "done");
  report("s", 100, 20);
  EXPECT_EQ(holds(), json::array());
}

TEST_F(UsageFigures, FiguresBelongToTheAccountThatTheyCameFrom) {
  report("home", 10, 10);
  EXPECT_EQ(five_hour(), 10);
  home.environment()["CLAUDE_CONFIG_DIR"] = gate("work");
  report("work", 100, 10);
  home.environment().erase("CLAUDE_CONFIG_DIR");
  EXPECT_EQ(settled(add("shop", "finish"))["status"], "done");
  EXPECT_EQ(five_hour(0), 10);
  EXPECT_EQ(five_hour(1), 100);
}

TEST_F(UsageFigures, RefreshShowsThePlanAWindowThatItLacksAndAFailure) {
  answer_with(42);
  const std::string shown = succeed({"usage", "--refresh"});
  EXPECT_THAT(shown, HasSubstr("max plan"));
  EXPECT_THAT(shown, HasSubstr("42%  resets"));
  EXPECT_THAT(shown, HasSubstr("Weekly  N/A"));

  succeed({"stop"});
  os::write_file(gate("usage-answer.sh"), "echo 'no route' >&2; exit 1");
  const os::Finished failed = cmdq({"usage", "--refresh"});
  EXPECT_EQ(failed.code, 1);
  EXPECT_THAT(failed.out, HasSubstr("Unreadable at the last check: no route"));
  eventually("the broker to leave again", [&] { return broker_pid() == 0; });
}

TEST_F(UsageFigures, ACachedAnswerDoesNotUndoANewerFigure) {
  answer_with(42);
  succeed({"usage", "--refresh"});
  report("s", 60, 10);
  succeed({"restart"});
  succeed({"usage", "--refresh"});
  EXPECT_EQ(five_hour(), 60);
}

TEST_F(UsageFigures, StatusAsksOnceForOldFiguresAndNeverWaits) {
  answer_with(42, "until [ -e ~/answer ]; do sleep 0.02; done");
  settled(add("shop", "finish"));
  EXPECT_EQ(checks(), 0);
  EXPECT_EQ(five_hour(), nullptr);
  eventually("the request", [&] { return checks() == 1; });
  EXPECT_EQ(five_hour(), nullptr);
  open_gate("answer");
  eventually("the answer", [&] { return five_hour() == 42; });
  succeed({"status"});
  succeed({"start"});
  EXPECT_EQ(checks(), 1);
}

TEST_F(UsageFigures, TheBarsDotIsGreenThenYellowUnlessSomethingIsUnread) {
  const auto tmux_item = [&] { return succeed({"status", "--format", "tmux"}); };
  report("s", 42, 10);
  const auto id = add("shop", "await go; finish");
  await_status(id, "running");
  EXPECT_THAT(tmux_item(), ::testing::StartsWith("#[fg=green]●#[default] 5h 42% (2h)"));
  EXPECT_THAT(tmux_item(), HasSubstr("1 running"));
  report("s", 100, 20);
  EXPECT_EQ(json::parse(succeed({"status", "--format", "waybar"}))["class"], "unread");
  succeed({"notifications"});
  EXPECT_THAT(tmux_item(), HasSubstr("fg=yellow"));
  const std::string xbar = succeed({"status", "--format", "xbar"});
  for (const char* entry :
       {"🟡 5h 100%", "\nRefresh |", "\nOpen |", "\nSettings |", "\nLog folder |", "\nStop |"}) {
    EXPECT_THAT(xbar, HasSubstr(entry));
  }
}

}  // namespace
}  // namespace cmdq::test
