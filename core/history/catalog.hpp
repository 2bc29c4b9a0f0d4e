#pragma once

#include "core/config/settings.hpp"
#include "core/engine/open_sessions.hpp"
#include "core/engine/targets.hpp"

namespace cmdq::history {

struct Query {
  std::optional<std::string> path;  // Unset for every project.
  std::optional<std::string> words;
  bool only_live = false;  // Of people's own sessions, as the board knows them.
  std::string worktrees;   // cmdq's directory for them. A session in one counts for its project.

  bool takes(const std::string& directory) const;
};

struct Listed {
  engine::Session session;
  engine::Home home;
  bool is_interactive = false;
  std::optional<std::string> match;  // The question that has the words.

  bool is_in_use() const { return session.state != board::SessionState::ended; }
};

// The sessions of both agents in those homes, the newest first. `own` are those on the board, which
// knows more of them than a transcript does.
std::vector<Listed> list_sessions(const std::vector<engine::Home>& homes,
                                  const std::vector<engine::Session>& own,
                                  const config::Settings& settings, const Query& query);

}  // namespace cmdq::history
