#pragma once

#include "core/store/store.hpp"

// Adding tasks, and moving them between the lists, in the order and in chains. The caller holds a
// write transaction. What breaks a rule throws std::runtime_error.
namespace cmdq::store {

struct Added {
  TaskId id{};
  bool is_new = false;  // False if an unfinished task has the same key; `id` is then that task.
};
Added add_task(Store& store, Task task, std::optional<TaskId> under);

// Stores a task whose prompt or options a person has changed.
void update_task(Store& store, Task& task);

// Both take the whole chain. A running step reaches To Do once its process is gone.
void promote_task(Store& store, TaskId id);
void park_task(Store& store, TaskId id, WallTime now);

// Moves a task to one side of `anchor` or, with none, of all tasks. A parent takes its chain along,
// and a child moves among its siblings.
void move_task(Store& store, TaskId id, Side side, std::optional<TaskId> anchor);

void chain_task(Store& store, TaskId id, TaskId under);
void detach_task(Store& store, TaskId id);

}  // namespace cmdq::store
