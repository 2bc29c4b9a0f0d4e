#pragma once

#include "app/context.hpp"
#include "core/agents/adapter.hpp"
#include "core/attachments/attachment.hpp"
#include "core/queue/terminal.hpp"

namespace cmdq::app {

// Throws, saying what to do, if the directory, the client or tmux is missing.
agents::Setup check_startable(Context& context, const Terminal& terminal);

// Starts the client of a terminal that is opening, or finds that a command has done so just before
// it was killed. Hold the terminals' lock. If it throws, the terminal's row is still there.
void start_terminal(Context& context, TerminalId id, const std::string& briefing = "");

// As one text, for a prompt box. Throws std::invalid_argument if a marker names nothing.
std::string with_attachments(const std::string& prompt, attachments::List list,
                             const os::Paths& paths);

}  // namespace cmdq::app
