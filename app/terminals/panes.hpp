#pragma once

#include "app/context.hpp"
#include "core/queue/terminal.hpp"
#include "core/tmux/server.hpp"

// A terminal's names, and its pane on cmdq's tmux server.
namespace cmdq::app {

std::string shown_name(const Terminal& terminal);
// "t3 (Fix the tests)".
std::string mention(const Terminal& terminal);
// "Waiting for reset · resumes 17:44".
Message describe_wait(const Terminal& terminal);
// The likely cause, for one that is stuck before its session starts.
Message why_stuck(Context& context, const Terminal& terminal);

// Even a store that was deleted and begun again gives out no such name twice.
std::string tmux_session(const Terminal& terminal);
// Throws if tmux is not installed.
tmux::Server tmux_for(Context& context, const Terminal& terminal);
void update_bar(Context& context, const Terminal& terminal);

}  // namespace cmdq::app
