#pragma once

#include "app/tasks/attention.hpp"
#include "app/tasks/feed.hpp"
#include "app/tasks/view.hpp"
#include "app/transcripts/transcripts.hpp"
#include "cli/print/printer.hpp"
#include "tui/session_panels.hpp"

namespace cmdq::tui {

// A row of one of the lists: a task, one of the person's own sessions, or the fold of the finished.
struct ListEntry {
  enum class Kind : std::uint8_t { task, session, fold };

  Kind kind = Kind::task;
  struct {
    TaskId id{};
    std::optional<TaskId> parent;
    Status status = Status::queued;
  } task;
  std::string session;
  app::Attention group = app::Attention::waiting;
  int place = 0;   // In its path's line, from 1. 0 for a child or one that has ended.
  int folded = 0;  // Its children or, for the fold, the finished that are hidden.
  bool has_children = false;
  bool is_last_child = false;

  bool is_task() const { return kind == Kind::task; }
  bool is_same_as(const ListEntry& other) const {
    return kind == other.kind && task.id == other.task.id && session == other.session;
  }
};

struct EntryLook {
  int width = 0;
  bool is_expanded = false;
  bool is_bright = false;  // The two phases of a running entry's pulse.
  bool is_bookmarked = false;
  bool is_marked = false;
  bool names_project = false;
  const app::Liveness* live = nullptr;
  Handler fold;
};

// Without the margin that marks the selection.
Lines entry_lines(Ui& ui, const ListEntry& entry, const app::TaskView& view, const EntryLook& look);

Lines entry_lines(Ui& ui, const app::SessionAtHand& at_hand, const EntryLook& look);
std::string session_title(Ui& ui, const app::LiveSession& session);
// All that can be said of a task beside its prompt and its reply.
Lines evidence_lines(Ui& ui, const app::TaskView& view, int width);
// "#12 Add coupons … Done", in one line.
Line task_line(Ui& ui, const Task& task, int width);

Tone tone_of(cli::Style style);
// To the minute, in at most that many units: "3d 4h", "59m", "<1m".
std::string short_span(Ui& ui, Millis length, int units);
}  // namespace cmdq::tui
