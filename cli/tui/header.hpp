#pragma once

#include "cli/overview.hpp"
#include "cli/tui/desk.hpp"

namespace cmdq::cli::tui {

struct HeaderFacts {
  Overview overview;
  std::string account;  // Whose figures to show.
  std::size_t terminals = 0;
  Handler open_terminals;
  Handler open_notifications;
  Handler open_inbox;
};

// The usage line, and below it a banner for each thing that holds the queue.
Lines header_lines(Desk& desk, const HeaderFacts& facts, int width);

}  // namespace cmdq::cli::tui
