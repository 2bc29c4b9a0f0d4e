#pragma once

#include "core/agents/adapter.hpp"

namespace cmdq::agents::claude {

constexpr std::array<std::string_view, 5> efforts{"low", "medium", "high", "xhigh", "max"};

Invocation start_task(const Task& task, const RunInput& input, const Setup& setup);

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

// These three load no hook or server and leave no transcript.
std::vector<std::string> login_arguments(const Policy& policy);
Invocation ask_for_usage(const Setup& setup);
// With no tools. Given a session, the model sees a copy of that.
Invocation ask_aside(const std::string& question, const std::optional<std::string>& session,
                     const Setup& setup);

}  // namespace cmdq::agents::claude
