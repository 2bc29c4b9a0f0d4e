#pragma once

#include "app/tasks/tasks.hpp"
#include "tui/dialogs.hpp"

namespace cmdq::tui {

// Asks, and then merges it on a worker thread.
void ask_to_merge(Ui& ui, const Task& task);
// Each on top of the last, with repairs.
void merge_in_turn(Ui& ui, const std::vector<TaskId>& ids);
// All that can be done with the task's work. Empty if that is nothing.
std::vector<Choice> ways_to_land(Ui& ui, const app::Possibilities& possible);
// For the project in front or, with none, for all.
std::vector<Choice> landing_controls(Ui& ui, const std::optional<std::string>& project);

}  // namespace cmdq::tui
