#pragma once

#include "core/agents/adapter.hpp"

// The command lines of a terminal and of a side question, for an agent with Traits::has_terminals.
namespace cmdq::agents {

struct TerminalStart {
  std::string session_id;
  bool resumes = false;
  std::string path;
  RunOptions options;    // With no mode, the person's own default applies.
  std::string prompt;    // May be empty.
  std::string briefing;  // For the system prompt.
  std::vector<os::Path> images;
  std::vector<os::Path> readable;  // Directories that the agent may read, and not change.
  std::optional<os::Path> plugin;  // Unset if it is installed.
};
// The interactive client.
os::Command start_terminal(const TerminalStart& start, const Setup& setup);

// A killed start can leave an id that is neither free nor resumable, so never try one twice.
std::string new_session_id();

// It has no tools, loads no hook or server, and leaves no transcript. Given a session, the model
// sees a copy of that.
Invocation ask_side_question(const std::string& question, const std::optional<std::string>& session,
                             const Setup& setup);

}  // namespace cmdq::agents
