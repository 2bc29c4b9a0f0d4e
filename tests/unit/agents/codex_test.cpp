#include <gmock/gmock.h>

#include <map>

#include "core/agents/codex/stream.hpp"
#include "core/agents/codex/usage_request.hpp"
#include "core/os/temporary_directory.hpp"
#include "core/queue/settle.hpp"
#include "core/text/text.hpp"
#include "core/text/time_patterns.hpp"
#include "core/text/times.hpp"

namespace cmdq::agents::codex {
namespace {

using namespace std::chrono_literals;

constexpr const char* captures = CMDQ_TESTS_DIR "/fixtures/codex";

std::string capture(const std::string& name) {
  return os::read_file(os::Path(captures) / (name + ".jsonl"), std::string::npos).value_or("");
}

WallTime utc(const std::string& time) {
  return std::chrono::floor<Millis>(text::parse_rfc3339(time + "Z").value_or(text::Moment()));
}

class CodexCaptures : public ::testing::Test {
 protected:
  CodexCaptures() { use_zone("UTC"); }

  static void use_zone(const char* zone) {
    ::setenv("TZ", zone, 1);
    ::tzset();
  }

  // `rollout` is what the thread's file holds by then.
  Stream replay(const std::string& output, const std::string& rollout = "",
                WallTime started_at = {}) const {
    Stream stream(home.path(), started_at);
    for (const std::string& line : text::split(output, '\n')) {
      stream.read_line(line, now);
    }
    const os::Path day = home.path() / "sessions/2026/12/25";
    std::filesystem::create_directories(day);
    os::write_file(
        day / ("rollout-2026-12-25T17-13-23-" + stream.facts().session_id.value_or("") + ".jsonl"),
        rollout);
    while (stream.read_own_files()) {
    }
    return stream;
  }

  static Obstacle obstacle_in(const Stream& stream) {
    return std::get<outcome::Held>(stream.outcome({.code = 1}, false)).obstacle;
  }

  // Its status, then the kind and model of a hold or the attempts that it used.
  static std::string verdict(const Stream& stream, const Exit& exit) {
    const Outcome outcome = stream.outcome(exit, false);
    Task task;
    // The captured runs were asked for no report, so they count only with a file changed.
    settle(task, {.outcome = outcome,
                  .facts = stream.facts(),
                  .max_attempts = 5,
                  .left = {.root = "/p", .files = {"a"}}});
    std::string said(name_of(task.status));
    if (const auto* held = std::get_if<outcome::Held>(&outcome)) {
      said += " " + std::string(name_of(held->obstacle.kind)) + " " + held->obstacle.model_family;
    }
    return std::string(text::trim(said)) + (task.failed_attempts > 0 ? " attempt" : "");
  }

  os::TemporaryDirectory home;
  WallTime now = utc("2026-12-25T17:44:54");
};

TEST_F(CodexCaptures, EachGetsItsVerdict) {
  const std::map<std::string, std::pair<std::optional<int>, std::string>> verdicts{
      {"success", {0, "done"}},
      {"success-tool", {0, "done"}},
      {"resume", {0, "done"}},
      {"resume-after-limit", {0, "done"}},
      {"write-denied", {0, "done"}},
      {"limit-today", {1, "waiting_limit limit"}},
      {"limit-dated", {1, "waiting_limit limit"}},
      {"limit-mid-turn", {1, "waiting_limit limit"}},
      {"limit-no-time", {1, "waiting_limit limit"}},
      {"limit-model", {1, "waiting_limit limit big-model"}},
      {"credits", {1, "queued billing"}},
      {"spend-cap", {1, "queued billing"}},
      {"quota", {1, "queued billing"}},
      {"not-in-plan", {1, "queued billing"}},
      {"401", {1, "queued login"}},
      {"403", {1, "queued login"}},
      {"missing-key", {1, "queued login"}},
      {"429", {1, "queued attempt"}},
      {"429-retry-after", {1, "queued attempt"}},
      {"rate-limit-in-stream", {1, "queued attempt"}},
      {"500", {1, "queued outage"}},
      {"503", {1, "queued outage"}},
      {"overloaded", {1, "queued outage"}},
      {"400", {1, "failed"}},
      {"context-full", {1, "failed"}},
      {"network-down", {std::nullopt, "queued outage"}},
      {"sigterm", {1, "interrupted attempt"}}};
  std::size_t seen = 0;
  for (const auto& entry : std::filesystem::directory_iterator(captures)) {
    const std::string name = entry.path().stem();
    if (!name.starts_with("rollout-") && !name.starts_with("app-server-")) {
      const auto& [code, expected] = verdicts.at(name);
      EXPECT_EQ(verdict(replay(capture(name)), {.code = code}), expected) << name;
      ++seen;
    }
  }
  EXPECT_EQ(seen, verdicts.size());
}

TEST_F(CodexCaptures, TheRolloutGivesTheExactResetAndItsLastSnapshotCounts) {
  const Stream stream = replay(capture("limit-mid-turn"), capture("rollout-limit-mid-turn"));
  EXPECT_EQ(obstacle_in(stream).until, utc("2026-12-25T18:44:52"));
  EXPECT_EQ(obstacle_in(stream).reason.english(), "5-hour limit");
  EXPECT_EQ(stream.facts().usage.five_hour.value_or(UsageWindow()).used_percent, 100);
  EXPECT_EQ(stream.facts().usage.seven_day.value_or(UsageWindow()).used_percent, 13);
}

TEST_F(CodexCaptures, ARunTakesOnlyItsOwnTurnFromTheRollout) {
  const std::string both = capture("rollout-limit-then-resume");
  const std::string first = both.substr(0, both.find(R"({"timestamp":"2026-12-25T17:14)"));
  EXPECT_EQ(obstacle_in(replay(capture("limit-today"), first)).until, utc("2026-12-25T18:13:23"));

  const WallTime resumed = utc("2026-12-25T17:14:00");
  EXPECT_EQ(replay(capture("resume-after-limit"), first, resumed).facts().usage, Usage());
  const Stream stream = replay(capture("resume-after-limit"), both, resumed);
  EXPECT_EQ(stream.facts().usage.five_hour.value_or(UsageWindow()).used_percent, 42);
}

TEST_F(CodexCaptures, TheOtherRolloutsChangeNoVerdict) {
  EXPECT_EQ(obstacle_in(replay(capture("limit-no-time"), capture("rollout-limit-no-time"))).until,
            std::nullopt);
  const Obstacle credits = obstacle_in(replay(capture("credits"), capture("rollout-credits")));
  EXPECT_EQ(credits.kind, HoldKind::billing);
  EXPECT_EQ(credits.until, std::nullopt);
  EXPECT_EQ(verdict(replay(capture("sigterm"), capture("rollout-interrupted")), {.code = 1}),
            "interrupted attempt");
}

TEST_F(CodexCaptures, WithoutARolloutTheTextIsReadInTheLocalZoneAndRoundedUp) {
  EXPECT_EQ(obstacle_in(replay(capture("limit-today"))).until, utc("2026-12-25T18:14:00"));
  EXPECT_EQ(obstacle_in(replay(capture("limit-dated"))).until, utc("2026-12-30T08:52:00"));
  EXPECT_EQ(obstacle_in(replay(capture("limit-model"))).until, utc("2026-12-25T18:45:00"));

  now = utc("2026-12-25T23:00:00");  // Already past, which never means tomorrow.
  EXPECT_EQ(obstacle_in(replay(capture("limit-today"))).until, utc("2026-12-25T18:14:00"));
  use_zone("EST5");
  EXPECT_EQ(obstacle_in(replay(capture("limit-today"))).until, utc("2026-12-25T23:14:00"));
}

TEST_F(CodexCaptures, WaitingForTheNetworkIsNotService) {
  const Facts facts = replay(capture("network-down")).facts();
  EXPECT_EQ(facts.activity, Activity::stalled);
  EXPECT_FALSE(facts.served);
}

TEST_F(CodexCaptures, AReplyThatQuotesALimitIsDone) {
  const std::string quoting =
      text::replace_all(capture("success"), "pong", "You’ve hit your usage limit. 429");
  ASSERT_NE(quoting, capture("success"));
  EXPECT_EQ(verdict(replay(quoting), {.code = 0}), "done");
}

TEST_F(CodexCaptures, AFailedStartIsJudgedByItsErrorOutput) {
  const auto judge = [&](const std::string& error) {
    return replay("").outcome({.code = 1, .error_output = "WARNING: noise\nError: " + error},
                              false);
  };
  EXPECT_TRUE(
      std::holds_alternative<outcome::SessionMissing>(judge("no rollout found for thread id 1")));
  EXPECT_TRUE(
      std::holds_alternative<outcome::SessionBusy>(judge("1 already has an active writer")));
  EXPECT_EQ(std::get<outcome::Held>(judge("Error finding codex home")).obstacle.kind,
            HoldKind::setup);
  EXPECT_THAT(std::get<outcome::Failed>(judge("something new")).reason.english(),
              ::testing::EndsWith("verdict: Error: something new"));
}

TEST_F(CodexCaptures, TheUsageAnswerGivesThePlanAndBothWindowsOrSaysThatItCannot) {
  const auto replies = text::split(capture("app-server-rate-limits"), '\n');
  const UsageAnswer answer = parse_usage_answer(replies.at(0), "", {});
  EXPECT_EQ(answer.check.plan, "plus");
  EXPECT_EQ(answer.usage.five_hour, (UsageWindow{42, WallTime(1798229713s)}));
  EXPECT_EQ(answer.usage.seven_day, (UsageWindow{13, WallTime(1798620713s)}));
  EXPECT_EQ(parse_usage_answer(replies.at(1), "", {}).check.result, CheckResult::unavailable);
  EXPECT_EQ(parse_usage_answer("", "", {}).check.result, CheckResult::failed);
}

}  // namespace
}  // namespace cmdq::agents::codex
