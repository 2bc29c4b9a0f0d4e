#pragma once

#include "cli/task_view.hpp"
#include "cli/tui/desk.hpp"

namespace cmdq::cli::tui {

// A task's place in one of the lists.
struct Card {
  TaskOutline task;
  int place = 0;  // In its path's line, from 1. 0 for a child or one that has ended.
  int folded_children = 0;
  bool has_children = false;
  bool is_last_child = false;
  bool starts_group = false;  // Show all puts its path above it.
};

struct CardLook {
  int width = 0;
  bool is_expanded = false;
  bool is_bright = false;  // The two phases of a running card's pulse.
  bool is_bookmarked = false;
  Handler fold;
};

// Without the margin that marks the selection.
Lines card_lines(Desk& desk, const Card& card, const TaskView& view, const CardLook& look);

Tone tone_of(Style style);
// To the minute, in at most that many units: "3d 4h", "59m", "<1m".
std::string short_span(Desk& desk, Millis length, int units);
// Less those whose process has gone, which the broker may not have noticed.
std::vector<Terminal> current_terminals(Desk& desk);

}  // namespace cmdq::cli::tui
