#pragma once

#include "cli/context.hpp"
#include "core/live/targets.hpp"

namespace cmdq::cli {

// What a person has asked to open.
struct Opening {
  live::Target target;
  std::optional<TaskId> task;  // If that is how it was named.
  std::optional<std::string> prompt;
  std::optional<std::string> name;
  std::optional<std::string> model;
  std::optional<std::string> permission_mode;
  std::vector<std::string> neighbours;  // The other projects of its workspace.
};

// Claims the session, takes it from a run if the person agrees, and starts the client. If the
// session has a terminal already, that is the one returned.
TerminalId open_terminal(Context& context, const Opening& opening);

// Throws std::invalid_argument if it cannot be shown. Empty stays empty.
std::string checked_terminal_name(const std::string& typed);

}  // namespace cmdq::cli
