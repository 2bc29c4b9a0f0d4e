#pragma once

#include "tui/live_board.hpp"
#include "tui/task_entry.hpp"

namespace cmdq::tui {

// One of the two lists. It knows every entry's place, and loads only the tasks that are in view.
class TaskListView {
 public:
  struct Wiring {
    Handler focus;
    Handler open;  // The selected entry has been clicked.
    // `onto` is null below the last entry.
    std::function<void(const std::string& cargo, const ListEntry* onto, int moved_right)> drop;
  };

  TaskListView(Ui& ui, const LiveBoard& board, Wiring wiring)
      : ui_(ui), board_(board), wiring_(std::move(wiring)) {}

  struct Content {
    app::AttentionGroups tasks;  // They must last until the next call.
    std::vector<std::pair<app::Attention, std::string>> sessions;
    bool names_projects = false;
    bool shows_all_finished = false;
  };
  // The selection stays with its task.
  void set_content(Content content);
  void forget_details() { views_.clear(); }
  // Puts the selection on the first entry, and keeps it there until the list is used.
  void rewind();

  const ListEntry* selected() const;
  // Null unless a task is selected.
  const app::TaskView* selected_view();
  bool empty() const { return entries_.empty(); }
  bool select(TaskId id);
  const ListEntry* find(TaskId id) const;
  const ListEntry* above(TaskId id) const;
  bool comes_before(TaskId a, TaskId b) const { return index_of(a) < index_of(b); }
  // The nearest that the selected one could change places with.
  const ListEntry* neighbour(int direction) const;

  // False if the key does not move the selection.
  bool take(const Key& key);
  void step(int by);
  void toggle_fold(TaskId parent);
  void toggle_finished();
  void toggle_expanded();
  bool is_expanded() const {
    return expanded_ && selected() != nullptr && selected()->task.id == expanded_;
  }

  int wanted_height() const;
  struct Frame {
    std::string title;
    std::string when_empty;
    Size size;
    bool has_focus = false;
    bool is_bright = false;
    Offers offers;  // Of the selected entry.
    const std::set<TaskId>& marked;
  };
  Element draw(Painter& painter, const Frame& frame);
  // Those that were in view when it was last drawn.
  const std::set<TaskId>& runs_in_view() const { return runs_in_view_; }

 private:
  void arrange();
  void add_entries(app::Attention group, std::span<const TaskOutline* const> tasks,
                   std::map<std::string_view, int>& places);
  std::string heading_of(int index) const;
  int index_of(TaskId id) const;
  const ListEntry& entry_at(int index) const { return entries_[static_cast<std::size_t>(index)]; }
  void load_details(int from, int to);
  Lines lines_of(int index, const Frame& frame);
  void scroll_to_selection(const Frame& frame, int height);
  void draw_entry(Painter& painter, const Frame& frame, int index, ftxui::Elements& rows);

  Ui& ui_;
  const LiveBoard& board_;
  Wiring wiring_;
  Content content_;
  bool shows_finished_ = false;
  std::vector<ListEntry> entries_;
  std::size_t open_count_ = 0;
  std::set<TaskId> folded_;
  std::map<TaskId, app::TaskView> views_;
  std::set<ConversationId> bookmarked_;
  int index_ = 0;
  int top_ = 0;
  std::optional<TaskId> expanded_;
  int lines_skipped_ = 0;  // Of an expanded entry that is taller than the list.
  std::set<TaskId> runs_in_view_;
  bool is_following_ = false;
};

}  // namespace cmdq::tui
