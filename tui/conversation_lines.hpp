#pragma once

#include "app/tasks/feed.hpp"
#include "app/transcripts/transcripts.hpp"
#include "tui/ui.hpp"

namespace cmdq::tui {

enum class Output : std::uint8_t { folded, whole };

// The end of a log, as much as fills that room.
Lines conversation_lines(Ui& ui, const std::deque<app::FeedEntry>& entries, Size room,
                         Output output = Output::folded);
// With at most that many lines for each of its parts.
Lines exchange_lines(const app::Exchange& exchange, int width, std::size_t most);

}  // namespace cmdq::tui
