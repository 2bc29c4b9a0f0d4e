#include <gtest/gtest.h>

#include "hook/events.hpp"
#include "statusline/line.hpp"

namespace cmdq::hook {
namespace {

using namespace std::chrono_literals;
using board::SessionState;

statusline::Payload captured(const std::string& name) {
  return statusline::parse_payload(
      os::read_file(CMDQ_TESTS_DIR "/fixtures/claude-interactive/" + name + ".json", 1U << 20U)
          .value_or(""));
}

std::string line_for(const std::string& name, board::Summary queue = {}) {
  return statusline::draw_line(captured("statusline-" + name), queue,
                               {.now = board::Time(1798220600s), .colour = false});
}

TEST(Payloads, EachEventGivesItsState) {
  const std::map<std::string, std::optional<SessionState>> expected{
      {"session-start-startup", SessionState::idle},
      {"session-start-compact", std::nullopt},
      {"session-end-other", SessionState::ended},
      {"user-prompt-submit-typed", SessionState::working},
      {"user-prompt-expansion", std::nullopt},
      {"pre-tool-use-bash", SessionState::working},
      {"permission-request-bash", SessionState::needs_input},
      {"post-tool-use-edit", SessionState::working},
      {"post-tool-use-failure", SessionState::working},
      {"notification-permission-prompt", SessionState::needs_input},
      {"notification-idle-prompt", SessionState::idle},
      {"notification-quota-auto-resume-fired", SessionState::working},
      {"stop", SessionState::idle},
      {"stop-background-task", SessionState::working},
      {"stop-failure-five-hour", SessionState::limited},
      {"interrupt-esc", SessionState::idle},
      {"subagent-stop", std::nullopt}};
  for (const auto& [name, state] : expected) {
    const statusline::Payload payload = captured("hook-" + name);
    EXPECT_EQ(payload.session_id.size(), 36) << name;
    EXPECT_EQ(state_after(payload, SessionState::working), state) << name;
  }
  EXPECT_EQ(state_after(captured("hook-notification-idle-prompt"), SessionState::limited),
            std::nullopt);
}

TEST(Payloads, TheLineShowsWhatIsKnownAndNothingElse) {
  EXPECT_EQ(
      line_for("normal", {.running = 1, .queued = 3, .needs_input = 2}),
      "Sonnet 5.6 · ctx 31% · 5h 78% (2h 37m) · 7d 13% (4d 15h) · 1 running, 3 queued, 2 need you");
  EXPECT_EQ(line_for("startup"), "Sonnet 5.6");
  EXPECT_EQ(line_for("five-hour-limit"), "Sonnet 5.6 · 5h 100% (1m) · 7d 13% (4d 15h)");
  EXPECT_EQ(line_for("window-expired").find("· 5h"), std::string::npos);
  EXPECT_EQ(line_for("no-subscription").find("7d"), std::string::npos);
}

TEST(Payloads, AFieldOfTheSameNameElsewhereIsNotTakenForIt) {
  const auto payload = statusline::parse_payload(
      R"({"tool_input": {"cwd": "/wrong", "a": {"b": {"c": {"d": {"e": {"f": {"cwd": 1}}}}}}},
          "cwd": "/right", "x": [{"session_id": "wrong"}], "session_id": "right"})");
  EXPECT_EQ(payload.cwd, "/right");
  EXPECT_EQ(payload.session_id, "right");
}

}  // namespace
}  // namespace cmdq::hook
