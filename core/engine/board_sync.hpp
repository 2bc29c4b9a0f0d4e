#pragma once

#include <vector>

#include "core/board/board.hpp"
#include "core/config/settings.hpp"
#include "core/store/operations.hpp"

// What passes between the board and the store: usage inward, and the queue's summary outward.
namespace cmdq::engine {

// Gives each session's figures to its own account. Call it inside a write transaction.
void take_in_usage(store::Store& store, const std::vector<board::Session>& recorded,
                   const config::Settings& settings, WallTime now);

board::Summary summarize(store::Store& store, WallTime now);
// Does nothing if the board cannot be opened.
void publish(const os::Paths& paths, const board::Summary& summary);

}  // namespace cmdq::engine
