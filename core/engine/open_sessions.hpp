#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/board/board.hpp"
#include "core/queue/time.hpp"

// People's own sessions, from the board.
namespace cmdq::engine {

struct Session {
  std::string id;
  std::string path;
  std::string title;
  std::string tmux_pane;
  std::string home;  // Its CLAUDE_CONFIG_DIR as it was set; empty for the default.
  pid_t pid = 0;
  board::SessionState state = board::SessionState::idle;
  std::optional<double> context_percent;
  WallTime updated_at{};
};

// Empty if the board cannot be opened: the queue works without it.
std::vector<board::Session> read_board(const os::Paths& paths);

// The latest first. A crash or Esc fires no hook, so the process table and the client's own session
// file have the last word on what is alive and what is idle.
std::vector<Session> settle_sessions(const std::vector<board::Session>& recorded, WallTime now);

// Where a session is in mid-turn.
std::set<std::string> busy_paths(const std::vector<board::Session>& recorded, WallTime now);

// The one spelling of a path from the board.
std::string resolved(std::string_view path);

}  // namespace cmdq::engine
