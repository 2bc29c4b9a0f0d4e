#pragma once

#include <optional>

#include "core/board/board.hpp"
#include "statusline/payload.hpp"

namespace cmdq::hook {

// The session's state after an event; unset if the event says nothing of it.
std::optional<board::SessionState> state_after(const statusline::Payload& payload,
                                               board::SessionState before);

// What the board has of it; idle if nothing.
board::SessionState last_state(board::Board& board, const board::Origin& origin);

// Puts the new state on the board. True if the broker would act on it: a turn that tasks wait for
// is over.
bool publish_activity(board::Board& board, const statusline::Payload& payload,
                      const board::Origin& origin);

}  // namespace cmdq::hook
