#pragma once

#include "core/config/settings.hpp"
#include "core/store/store.hpp"

// Gathers what the rules for a terminal need from the store, the settings and its process.
namespace cmdq::engine {

bool is_alive(const Terminal& terminal);
// Unset if it has none, or that has been deleted or has left the terminal's session.
std::optional<Task> task_of(store::Store& store, const Terminal& terminal);

struct TerminalStep {
  Terminal terminal;
  Due due;
};
// Terminals that wait for the same reset are due together, so that one notice covers them.
std::vector<TerminalStep> due_terminal_steps(store::Store& store, const config::Settings& settings);

}  // namespace cmdq::engine
