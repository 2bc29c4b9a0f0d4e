#pragma once

#include "core/board/board.hpp"
#include "statusline/payload.hpp"

namespace cmdq::statusline {

// Puts a status line's figures on the board. True if the broker would act on them: they have newly
// reached a limit, or they are new while a limit holds the queue.
bool publish_figures(board::Board& board, const Payload& payload, const board::Origin& origin);

}  // namespace cmdq::statusline
