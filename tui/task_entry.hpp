#pragma once

#include "app/tasks/view.hpp"
#include "cli/print/printer.hpp"
#include "tui/session_panels.hpp"

namespace cmdq::tui {

// A task's place in one of the lists.
struct ListEntry {
  struct {
    TaskId id{};
    std::optional<TaskId> parent;
    Status status = Status::queued;
  } task;
  int place = 0;  // In its path's line, from 1. 0 for a child or one that has ended.
  int folded_children = 0;
  bool has_children = false;
  bool is_last_child = false;
  std::string heading;  // In Show all, the path above the first of its tasks.
};

struct EntryLook {
  int width = 0;
  bool is_expanded = false;
  bool is_bright = false;  // The two phases of a running entry's pulse.
  bool is_bookmarked = false;
  Handler fold;
};

// Without the margin that marks the selection.
Lines entry_lines(Ui& ui, const ListEntry& entry, const app::TaskView& view, const EntryLook& look);

Tone tone_of(cli::Style style);
// To the minute, in at most that many units: "3d 4h", "59m", "<1m".
std::string short_span(Ui& ui, Millis length, int units);
}  // namespace cmdq::tui
