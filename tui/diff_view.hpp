#pragma once

#include "app/inbox/inbox.hpp"
#include "tui/ui.hpp"

namespace cmdq::tui {

// The one viewer of diffs and reviews. It shows one file at a time, beside a list of them all. The
// cursor is on one of the file's rows, or before them on the file as a whole.
class DiffView {
 public:
  struct Wiring {
    // It may outlive the viewer.
    std::function<Call(const app::ReviewEdit&)> call_for;
    Handler on_read = [] {};
  };

  // `changes` has at least one file, and must outlive it.
  DiffView(Ui& ui, const inbox::Changes& changes, Wiring wiring);

  Lines rows(Size room);
  Offers offers();
  void take(const Key& key);

 private:
  static constexpr int whole_file = -1;

  const git::FileDiff& file_at(int index) const {
    return changes_.diff.at(static_cast<std::size_t>(index));
  }
  const git::DiffRow& row_at(int index) const { return rows_.at(static_cast<std::size_t>(index)); }
  int file_count() const { return static_cast<int>(changes_.diff.size()); }
  int row_count() const { return static_cast<int>(rows_.size()); }
  bool is_ticked(int index) const;
  int next_unticked(int from) const;
  void go_to_file(int index);
  void turn_to(int index);
  void toggle_files();
  void tick();
  bool is_selected(int index) const;
  inbox::Comment selection() const;
  void comment();
  std::vector<std::size_t> comments_at(int index, bool anywhere_in) const;
  Lines lines_of(int index, int width) const;
  Lines lines_in_view(int width);
  Line file_line(int index, int width);

  Ui& ui_;
  const inbox::Changes& changes_;
  Wiring wiring_;
  bool shows_files_;
  int file_ = 0;
  std::vector<git::DiffRow> rows_;
  int cursor_ = whole_file;
  std::optional<int> anchor_;
  int top_ = whole_file;
  int height_ = 0;
};

// As the viewer draws them, up to about that many lines.
Lines file_diff_lines(Ui& ui, const git::FileDiff& file, int width, std::size_t most = SIZE_MAX);

// The viewer on what the task has changed. Comments go to it as one reply.
void open_diff(Ui& ui, TaskId id);

}  // namespace cmdq::tui
