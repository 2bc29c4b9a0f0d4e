#include "hook/events.hpp"

#include "hook/slash.hpp"

namespace cmdq::hook {
namespace {

using board::SessionState;

std::optional<SessionState> state_after_notification(const std::string& kind, SessionState before) {
  if (kind == "permission_prompt") {
    return SessionState::needs_input;
  }
  if (kind == "quota_auto_resume_fired") {
    return SessionState::working;
  }
  if (kind == "idle_prompt" && before != SessionState::limited) {
    return SessionState::idle;
  }
  return std::nullopt;
}

board::Activity last_activity(board::Board& board, const board::Origin& origin) {
  const auto last = board.claim(origin.session_id.view(), origin.written_at).activity.load();
  return last && last->origin.session_id.view() == origin.session_id.view() ? *last
                                                                            : board::Activity();
}

}  // namespace

std::optional<SessionState> state_after(const statusline::Payload& payload, SessionState before) {
  const std::string& event = payload.event;
  if (event == "PreToolUse" || event == "PostToolUse" || event == "PostToolUseFailure" ||
      event == "UserPromptSubmit" || (event == "Stop" && payload.subagent_running)) {
    return SessionState::working;
  }
  if (event == "PermissionRequest") {
    return SessionState::needs_input;
  }
  if (event == "StopFailure" && payload.error == "rate_limit") {
    return SessionState::limited;
  }
  if (event == "Stop" || event == "StopFailure" || event == "Interrupt" ||
      (event == "SessionStart" && payload.source != "compact") || is_slash_command(payload)) {
    return SessionState::idle;
  }
  if (event == "SessionEnd") {
    return SessionState::ended;
  }
  return event == "Notification" ? state_after_notification(payload.notification, before)
                                 : std::nullopt;
}

SessionState last_state(board::Board& board, const board::Origin& origin) {
  return last_activity(board, origin).state;
}

bool publish_activity(board::Board& board, const statusline::Payload& payload,
                      const board::Origin& origin) {
  const board::Activity before = last_activity(board, origin);
  const auto state = state_after(payload, before.state);
  if (!state) {
    return false;
  }
  const bool is_prompted = payload.event == "UserPromptSubmit" && payload.has_persons_prompt;
  board.claim(payload.session_id, origin.written_at)
      .activity.store({.origin = origin,
                       .state = *state,
                       .prompted_at = is_prompted ? origin.written_at : before.prompted_at});
  const auto queue = [&] { return board.summary().load().value_or(board::Summary()); };
  if (is_prompted) {
    return queue().running > 0;  // A run may have to yield.
  }
  return board::is_mid_turn(before.state) && !board::is_mid_turn(*state) &&
         queue().blocked_by_sessions > 0;
}

}  // namespace cmdq::hook
