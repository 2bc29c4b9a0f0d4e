#pragma once

#include "cli/invocation.hpp"

namespace cmdq::cli {

// What a key of a terminal's status bar opens, in a popup over the session; share/tmux.conf has the
// names. The session and its prompt box are untouched meanwhile.
void run_popup(Invocation& in, const Terminal& terminal, const std::string& name);

}  // namespace cmdq::cli
