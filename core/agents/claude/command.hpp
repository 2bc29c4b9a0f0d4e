#pragma once

#include "core/agents/adapter.hpp"

namespace cmdq::agents::claude {

constexpr std::array<std::string_view, 5> efforts{"low", "medium", "high", "xhigh", "max"};

Invocation start_task(const Task& task, const Message& message, const Setup& setup);

struct TerminalStart {
  std::string session_id;
  bool resumes = false;
  std::string path;
  RunOptions options;  // With no mode, the person's own default applies.
  std::string prompt;  // May be empty.
  std::vector<os::Path> images;
  std::vector<os::Path> readable;  // Directories that the agent may read, and not change.
  std::optional<os::Path> plugin;  // Unset if it is installed.
};
// The interactive client.
os::Command start_terminal(const TerminalStart& start, const Setup& setup);

// A killed start can leave an id that is neither free nor resumable, so never try one twice.
std::string new_session_id();

// It loads no hook or server and leaves no transcript.
Invocation ask_for_usage(const Setup& setup);

}  // namespace cmdq::agents::claude
