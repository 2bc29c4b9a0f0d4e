#pragma once

#include "app/tasks/tasks.hpp"
#include "tui/add_bar.hpp"
#include "tui/header.hpp"
#include "tui/tabs.hpp"
#include "tui/task_list_view.hpp"

namespace cmdq::tui {

// The main view: the header, the tabs, the two lists and the add bar.
class MainView : public Layer {
 public:
  explicit MainView(Ui& ui);

  Element draw(Painter& painter, Size room) override;
  Offers offers() override;
  void take(const Key& key) override;
  void paste(const std::string& text) override;
  void refresh() override;
  std::optional<std::string> folder() const override { return tabs_.folder(); }

  // For what changes with time alone.
  void tick();
  void pulse() { is_bright_ = !is_bright_; }
  bool shows_a_run() const { return queue_.shows_a_run(); }
  void keep_draft() { add_bar_.keep_draft(); }
  void save();
  // What to say on leaving; often nothing.
  std::string parting_words();

 private:
  static constexpr std::size_t finished_tasks_shown = 1000;

  enum class Focus : std::uint8_t { queue, todo, add_bar };

  TaskListView::Wiring wiring_for(Focus which);
  TaskListView& list(Focus which) { return which == Focus::queue ? queue_ : todo_; }
  void switch_tab();
  void fill_lists();
  // In its tab, and with the focus.
  void show(TaskId id);
  void select(TaskId id);
  Offers selected_tasks_offers();
  Offers arranging_offers(const ListEntry& entry);
  Offers panel_offers();
  // `changes_session` if the task joins or leaves a chain.
  void arrange(TaskId moved, Call change, bool changes_session = false);
  void drop(TaskId id, Focus into, const ListEntry* onto, int moved_right);
  Element draw_lists(Painter& painter, Size room);

  Ui& ui_;
  app::TaskOutlines tasks_{finished_tasks_shown};
  std::set<std::string> needing_person_;
  HeaderFacts header_;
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
