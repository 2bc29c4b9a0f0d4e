#pragma once

#include "app/tasks/tasks.hpp"
#include "tui/add_bar.hpp"
#include "tui/header.hpp"
#include "tui/preview.hpp"
#include "tui/tabs.hpp"
#include "tui/task_list_view.hpp"
#include "tui/text_editor.hpp"

namespace cmdq::tui {

// The main view: the header, the tabs, the two lists, the preview and the add bar.
class MainView : public HomeView {
 public:
  explicit MainView(Ui& ui);

  Element draw(Painter& painter, Size room) override;
  Offers offers() override;
  void take(const Key& key) override;
  void paste(const std::string& text) override;
  void refresh() override;
  std::optional<std::string> folder() const override { return tabs_.folder(); }

  Offers rare_offers() override;
  bool takes_text() const override { return focus_ == Focus::add_bar || focus_ == Focus::filter; }
  std::optional<Millis> poll_step() const override {
    return Seconds(queue_.runs_in_view().empty() ? 2 : 1);
  }
  void poll() override;
  void tick() override;
  void save() override;
  std::string parting_words() override;

 private:
  static constexpr std::size_t finished_tasks_shown = 1000;

  enum class Focus : std::uint8_t { queue, todo, add_bar, filter };

  TaskListView::Wiring wiring_for(Focus which);
  TaskListView& list(Focus which) { return which == Focus::queue ? queue_ : todo_; }
  void switch_tab();
  void fill_lists();
  std::vector<std::pair<app::Attention, std::string>> sessions_to_list() const;
  void look_at_board();
  void apply_filter();
  void clear_filter();
  void open_selected();
  void go_back();
  Offers typing_offers();
  Offers session_offers(const app::SessionAtHand& at_hand);
  void toggle_mark();
  // In its tab, and with the focus.
  void show(TaskId id);
  void select(TaskId id);
  Offers selected_tasks_offers();
  Offers arranging_offers(const ListEntry& entry);
  Offers panel_offers();
  // `changes_session` if the task joins or leaves a chain.
  void arrange(TaskId moved, Call change, bool changes_session = false);
  void drop(TaskId id, Focus into, const ListEntry* onto, int moved_right);
  Element draw_lists(Painter& painter, Size room, bool has_preview);
  Element draw_preview(Painter& painter, Size size);

  Ui& ui_;
  app::TaskOutlines tasks_{finished_tasks_shown};
  std::set<std::string> needing_person_;
  HeaderFacts header_;
  LiveBoard board_;
  Preview preview_;
  TextEditor filter_;
  std::optional<std::set<TaskId>> matches_;
  bool is_searching_ = false;  // A worker is looking for the filter's matches.
  std::set<TaskId> marked_;
  std::set<TaskId> asking_;
  TaskListView queue_;
  TaskListView todo_;
  AddBar add_bar_;
  Tabs tabs_;
  Focus focus_ = Focus::todo;
  Focus list_in_use_ = Focus::todo;
  bool is_bright_ = true;
  bool is_stale_ = false;
};

}  // namespace cmdq::tui
