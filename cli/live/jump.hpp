#pragma once

#include "cli/context.hpp"
#include "cli/live/addressee.hpp"

namespace cmdq::cli {

// Shows a live session's tmux pane. From outside its tmux, this returns when the person leaves it.
// Throws std::runtime_error if it has no pane that cmdq can reach.
void jump_to(Context& context, const Addressee& session);

}  // namespace cmdq::cli
