#include <gtest/gtest.h>

#include <map>

#include "core/agents/claude/stream.hpp"
#include "core/agents/claude/usage_request.hpp"
#include "core/agents/client.hpp"
#include "core/os/line_reader.hpp"
#include "core/queue/settle.hpp"

namespace cmdq::agents::claude {
namespace {

using namespace std::chrono_literals;

constexpr const char* captures = CMDQ_TESTS_DIR "/fixtures/claude-headless";

struct Expected {
  int exit_code = 0;
  Status status = Status::done;
  std::string hold;  // Its kind, its model family, and whether it has a reset time.
  int attempts_used = 0;
};

std::map<std::string, Expected> verdicts() {
  return {
      {"success-tool", {0, Status::done}},
      {"success-text-mentions-limit", {0, Status::done}},
      {"allowed-warning", {0, Status::done}},
      {"overage-in-use", {0, Status::done, "billing until reset"}},
      {"retry-then-success", {0, Status::done}},
      {"quiet-tool", {0, Status::done}},
      {"background-bash", {0, Status::done}},
      {"subagent-limit-then-ok", {0, Status::done}},
      {"resume-after-mid-turn-limit", {0, Status::done}},
      {"permission-denied", {0, Status::needs_input}},
      {"limit-5h-first-request", {1, Status::waiting_limit, "limit until reset"}},
      {"limit-5h-mid-turn", {1, Status::waiting_limit, "limit until reset"}},
      {"limit-weekly", {1, Status::waiting_limit, "limit until reset"}},
      {"limit-weekly-opus", {1, Status::waiting_limit, "limit on opus until reset"}},
      {"background-agent-limit", {1, Status::waiting_limit, "limit until reset"}},
      {"limit-no-reset", {1, Status::waiting_limit, "limit"}},
      {"limit-past-reset", {1, Status::waiting_limit, "limit"}},
      {"limit-spend-cap", {1, Status::queued, "billing"}},
      {"credit-low", {1, Status::queued, "billing"}},
      {"overloaded-529", {1, Status::queued, "outage"}},
      {"connection-refused", {1, Status::queued, "outage"}},
      {"auth-401", {1, Status::queued, "login"}},
      {"not-logged-in", {1, Status::queued, "login"}},
      {"plain-429", {1, Status::queued, "", 1}},
      {"prompt-too-long", {1, Status::failed}},
      {"max-turns", {1, Status::failed}},
      {"resume-missing", {1, Status::needs_input}},
      {"sigint-mid-tool", {0, Status::interrupted, "", 1}},
      {"sigterm-mid-tool", {143, Status::interrupted, "", 1}},
      // The answer to a usage request: no task run, so it must never count as Done.
      {"get-usage", {0, Status::failed}},
  };
}

WallTime written_at(const os::Path& file) {
  const std::string key = R"("written_at":")";
  const std::string content = os::read_file(file, std::string::npos).value_or("");
  std::tm fields{};
  ::strptime(content.substr(content.rfind(key) + key.size()).c_str(), "%Y-%m-%dT%H:%M:%S", &fields);
  return WallTime(Seconds(::timegm(&fields)));
}

Stream replay(const os::Path& file) {
  Stream stream;
  os::LineReader reader(file);
  while (reader.read_some([&](std::string_view line) { stream.read_line(line, {}); })) {
  }
  return stream;
}

std::string hold_after(const Outcome& outcome, const Facts& facts, WallTime now) {
  const auto* held = std::get_if<outcome::Held>(&outcome);
  const auto obstacle = held != nullptr ? held->obstacle : facts.obstacle;
  if (!obstacle) {
    return "";
  }
  std::vector<Hold> holds;
  raise_hold(holds, *obstacle, {.model = facts.model, .run = RunId{1}, .at = now}, 0s);
  const Obstacle& recorded = holds.at(0).obstacle;
  return std::string(name_of(recorded.kind)) +
         (recorded.model_family.empty() ? "" : " on " + recorded.model_family) +
         (recorded.until ? " until reset" : "");
}

TEST(ClaudesHome, KeepsItsSpellingWhereThatNamesTheLogin) {
  EXPECT_EQ(agents::claude_home("/nowhere/.claude-work/", true), "/nowhere/.claude-work/");
  EXPECT_EQ(agents::claude_home("/nowhere/.claude-work/", false), "/nowhere/.claude-work");
  EXPECT_EQ(agents::claude_home("", true), "");
}

TEST(Captures, EachGetsItsVerdict) {
  std::size_t seen = 0;
  for (const auto& entry : std::filesystem::directory_iterator(captures)) {
    SCOPED_TRACE(entry.path());
    const Expected expected = verdicts().at(entry.path().stem());
    const Stream stream = replay(entry.path());
    const Outcome outcome = stream.outcome({.code = expected.exit_code}, false);
    // As a reply into an existing session, where a missing one is for the user to sort out.
    Task task{.prompt_delivered = true, .follow_up = "more"};
    // The captured runs were asked for no report, so they count only with a file changed.
    settle(task, {.outcome = outcome,
                  .facts = stream.facts(),
                  .max_attempts = 5,
                  .left = {.root = "/p", .files = {"a"}}});

    EXPECT_EQ(name_of(task.status), name_of(expected.status));
    EXPECT_EQ(task.failed_attempts, expected.attempts_used);
    EXPECT_EQ(hold_after(outcome, stream.facts(), written_at(entry.path())), expected.hold);
    ++seen;
  }
  EXPECT_EQ(seen, verdicts().size());
}

TEST(Captures, ALimitGivesItsSessionResetAndUsage) {
  const Facts facts = replay(os::Path(captures) / "limit-5h-mid-turn.jsonl").facts();
  EXPECT_EQ(facts.session_id, "c3c21e00-bc8a-4518-b251-01119b0acb75");
  EXPECT_EQ(facts.obstacle.value_or(Obstacle()).until, WallTime(1798222429s));
  EXPECT_EQ(facts.usage.five_hour.value_or(UsageWindow()).used_percent, 100);
  EXPECT_EQ(facts.usage.seven_day.value_or(UsageWindow()).used_percent, 13);
}

TEST(Captures, TheUsageAnswerGivesThePlanAndBothWindows) {
  const UsageAnswer answer = parse_usage_answer(
      os::read_file(os::Path(captures) / "get-usage.jsonl", std::string::npos).value_or(""), "",
      {});
  EXPECT_EQ(answer.check.result, CheckResult::answered);
  EXPECT_EQ(answer.check.plan, "max");
  EXPECT_EQ(answer.usage.five_hour, (UsageWindow{42, WallTime(1798227935123ms)}));
  EXPECT_EQ(answer.usage.seven_day.value_or(UsageWindow()).used_percent, 13);
}

TEST(Captures, AnErrorInTheModelsVoiceIsNotService) {
  const Facts facts = replay(os::Path(captures) / "limit-5h-first-request.jsonl").facts();
  EXPECT_TRUE(facts.message_accepted);
  EXPECT_FALSE(facts.served);
}

TEST(Captures, ARunIsNeverFinishedBeforeItsLastLine) {
  for (const char* name : {"background-bash.jsonl", "background-agent-limit.jsonl"}) {
    Stream stream;
    os::LineReader reader(os::Path(captures) / name);
    while (reader.read_some([&](std::string_view line) {
      EXPECT_NE(stream.facts().activity, Activity::finished) << name << " before " << line;
      stream.read_line(line, {});
    })) {
    }
    EXPECT_EQ(stream.facts().activity, Activity::finished);
  }
}

TEST(Captures, AGoodResultIsNotDoneWithoutAnOrderlyExit) {
  const Stream stream = replay(os::Path(captures) / "success-tool.jsonl");
  for (const Exit& exit : {Exit(), Exit{.code = 137}, Exit{.code = 1}}) {
    EXPECT_TRUE(std::holds_alternative<outcome::Interrupted>(stream.outcome(exit, false)));
  }
}

TEST(Captures, LinesOfUnknownShapeChangeNothing) {
  Stream stream = replay(os::Path(captures) / "success-tool.jsonl");
  for (const char* line : {"not json", "[]", R"({"type":"new"})", R"({"type":"result")",
                           R"({"type":"rate_limit_event","rate_limit_info":7})"}) {
    stream.read_line(line, {});
  }
  EXPECT_TRUE(std::holds_alternative<outcome::Done>(stream.outcome({.code = 0}, false)));
}

TEST(Captures, SuccessWithNoTurnAndNoTextNeedsInput) {
  Stream stream;
  stream.read_line(R"({"type":"result","is_error":false,"num_turns":0,"result":""})", {});
  EXPECT_TRUE(std::holds_alternative<outcome::NeedsInput>(stream.outcome({.code = 0}, false)));
}

}  // namespace
}  // namespace cmdq::agents::claude
