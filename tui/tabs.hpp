#pragma once

#include "tui/ui.hpp"

namespace cmdq::tui {

// The project tabs, after one for Show all. They are kept in the store.
class Tabs {
 public:
  // It opens at the working directory if that is a project, and otherwise where it was left.
  Tabs(Ui& ui, Handler on_switch);

  // Unset for Show all.
  std::optional<std::string> project() const;
  // Where a new task goes. In Show all, that is the project last looked at.
  const std::string& folder() const { return folder_; }

  void open(const std::string& path);
  Offers offers();
  Element draw(Painter& painter, int width, const std::set<std::string>& needing_person);
  void remember_front();
  // Takes in what another screen has opened, closed or moved. The tab in front stays.
  void refresh();

 private:
  void go_to(int index);
  void move(int from, int to);
  void close(int index);
  void ask_for_folder();
  void save();
  std::string name_of(int index) const;
  Line line_for(int index, const std::set<std::string>& needing_person);
  // -1 if it has no tab.
  int index_of(const std::string& path) const;
  int count() const { return static_cast<int>(paths_.size()); }
  const std::string& path_at(int index) const { return paths_.at(static_cast<std::size_t>(index)); }

  Ui& ui_;
  Handler on_switch_;
  Words paths_;
  int index_ = -1;  // -1 is Show all.
  std::string folder_;
};

}  // namespace cmdq::tui
