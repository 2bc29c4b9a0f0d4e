#pragma once

#include "tui/ui.hpp"

namespace cmdq::tui {

struct Row {
  std::string id;  // Keeps it selected when the rows are loaded again.
  Line left;
  Line right;
  std::string note;  // Shown below the list while it is selected.
  Offers offers;     // A second click does what Enter does.
  bool is_heading = false;
};

struct ListSpec {
  std::string title;
  std::string intro;
  std::string when_empty;
  std::function<std::vector<Row>()> load;
  Offers offers;
  std::string selected;
  bool is_small = false;
  bool is_a_finder = false;  // Typing always searches, and Enter takes the selected row.
  bool is_live = true;       // It is loaded again when the store changes.
};

// Returns a function that loads its rows again.
Handler open_list(Ui& ui, ListSpec spec);

// The outer size of a panel.
Size panel_size(Size room);

}  // namespace cmdq::tui
