#include "core/engine/open_sessions.hpp"

#include <algorithm>

#include "core/agents/interactive/session_file.hpp"
#include "core/os/platform.hpp"

namespace cmdq::engine {
namespace {

using agents::ProcessStatus;
using board::SessionState;

// The client updates its file a moment after it runs a hook.
constexpr Seconds hook_lead{2};
constexpr Seconds clock_slack{5};

bool is_alive(const board::Origin& origin) {
  // A process that began after the record was written has only inherited the id.
  const auto started = os::process_start_time(static_cast<pid_t>(origin.pid));
  return started && *started <= origin.written_at + clock_slack;
}

SessionState current_state(const board::Session& recorded, const board::Origin& origin,
                           WallTime now) {
  const SessionState hooked = recorded.activity ? recorded.activity->state : SessionState::idle;
  if (hooked == SessionState::ended || !is_alive(origin)) {
    return SessionState::ended;
  }
  const auto file = agents::read_session_file(std::string(origin.client_home.view()),
                                              static_cast<pid_t>(origin.pid));
  if (!file || (recorded.activity && now < recorded.activity->origin.written_at + hook_lead)) {
    return hooked;
  }
  if (file->session_id != origin.session_id.view()) {
    return SessionState::ended;
  }
  if (file->status == ProcessStatus::busy) {
    return SessionState::working;
  }
  // At a limit the client calls itself idle.
  if (hooked == SessionState::limited || file->status == ProcessStatus::unknown ||
      file->status == ProcessStatus::in_menu) {
    return hooked;
  }
  return file->status == ProcessStatus::idle ? SessionState::idle : SessionState::needs_input;
}

Session settle(const board::Session& recorded, WallTime now) {
  const board::Figures figures = recorded.figures.value_or(board::Figures());
  const board::Origin hooked = recorded.activity.value_or(board::Activity()).origin;
  const board::Origin& origin =
      hooked.written_at > figures.origin.written_at ? hooked : figures.origin;
  return {.id = std::string(origin.session_id.view()),
          .path = std::string(origin.path.view()),
          .title = std::string(figures.title.view()),
          .tmux_pane = std::string(origin.tmux_pane.view()),
          .home = std::string(origin.client_home.view()),
          .pid = static_cast<pid_t>(origin.pid),
          .state = current_state(recorded, origin, now),
          .context_percent =
              figures.context_percent < 0 ? std::nullopt : std::optional(figures.context_percent),
          .updated_at = origin.written_at};
}

}  // namespace

std::vector<board::Session> read_board(const os::Paths& paths) {
  try {
    return board::Board(paths).sessions();
  } catch (const std::exception&) {
    return {};
  }
}

std::vector<Session> settle_sessions(const std::vector<board::Session>& recorded, WallTime now) {
  std::vector<Session> sessions;
  sessions.reserve(recorded.size());
  for (const board::Session& each : recorded) {
    Session& session = sessions.emplace_back(settle(each, now));
    session.path = session.state == SessionState::ended ? session.path : resolved(session.path);
  }
  std::ranges::sort(sessions, std::greater(), &Session::updated_at);
  return sessions;
}

std::set<std::string> busy_paths(const std::vector<board::Session>& recorded, WallTime now) {
  std::set<std::string> paths;
  for (const Session& session : settle_sessions(recorded, now)) {
    if (board::is_mid_turn(session.state)) {
      paths.insert(session.path);
    }
  }
  return paths;
}

std::string resolved(std::string_view path) {
  try {
    return path.empty() ? "" : os::one_spelling(path).string();
  } catch (const std::filesystem::filesystem_error&) {
    return std::string(path);
  }
}

}  // namespace cmdq::engine
