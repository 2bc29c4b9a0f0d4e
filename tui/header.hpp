#pragma once

#include "app/reports/reports.hpp"
#include "tui/inbox/inbox_view.hpp"
#include "tui/session_panels.hpp"
#include "tui/side_panels.hpp"

namespace cmdq::tui {

struct HeaderFacts {
  app::Overview overview;
  std::string account;  // Whose figures to show.
  std::size_t terminals = 0;
  Handler open_terminals;
  Handler open_notifications;
  Handler open_inbox;
};

// The usage line, and below it a banner for each thing that holds the queue.
Lines header_lines(Ui& ui, const HeaderFacts& facts, int width);

}  // namespace cmdq::tui
