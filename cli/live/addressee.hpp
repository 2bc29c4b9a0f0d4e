#pragma once

#include "cli/context.hpp"
#include "cli/terminal.hpp"
#include "core/live/targets.hpp"
#include "core/tmux/server.hpp"

// Live sessions and terminals, as people see and name them.
namespace cmdq::cli {

struct Addressee {
  live::Target target;
  std::string title;
  std::string_view state;  // As in JSON.
  std::string reason;
  std::optional<Terminal> terminal;

  std::string project() const;
  Styled describe_state() const;
};

// Those that a message can reach, cmdq's terminals among them.
std::vector<Addressee> live_sessions(Context& context);
// With those that are closed until a reset.
std::vector<Addressee> all_terminals(Context& context);
Addressee describe(Context& context, const Terminal& terminal);

// By a terminal's id or name, a project, a title, a session's id, a bookmark or a task. Throws
// std::invalid_argument, listing the choices, if several fit.
std::optional<Addressee> match(Context& context, const std::vector<Addressee>& choices,
                               const std::string& typed);
// The same, and also if none fits. `what` is "terminal" or "live session".
Addressee pick(Context& context, const std::vector<Addressee>& choices, const std::string& typed,
               const std::string& what);

std::string project_name(const std::string& path);
std::string shown_name(const Terminal& terminal);
// "t3 (Fix the tests)".
std::string mention(const Terminal& terminal);
// "Waiting for reset · resumes 17:44".
Message describe_wait(const Terminal& terminal);
// For one that is stuck before its session starts.
std::string likely_cause(Context& context, const Terminal& terminal);

// Even a store that was deleted and begun again gives out no such name twice.
std::string tmux_session(const Terminal& terminal);
// Throws if tmux is not installed.
tmux::Server tmux_for(Context& context, const Terminal& terminal);
void update_bar(Context& context, const Terminal& terminal);

}  // namespace cmdq::cli
