#pragma once

#include "cli/task_view.hpp"

namespace cmdq::cli {

// Adds the parents that are missing, so that no child is shown alone.
std::vector<Task> with_parents(store::Store& store, std::vector<Task> tasks);

// The finished ones as they were added, then the queue in its order, then To Do. A chain stays
// together, where its open steps belong.
std::vector<Task> in_list_order(std::vector<Task> tasks);
std::vector<TaskOutline> in_list_order(std::vector<TaskOutline> tasks);

// Takes them in that order.
void print_list(const std::vector<TaskView>& views);

}  // namespace cmdq::cli
