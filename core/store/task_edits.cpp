#include "core/store/task_edits.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/queue/edits.hpp"
#include "core/store/operations.hpp"

namespace cmdq::store {
namespace {

void place(Store& store, TaskId member, std::int64_t position) {
  Chain chain = store.chain_of(member);
  for (Task& step : chain) {
    step.position = position;
  }
  store.save(chain);
}

// Steps that are Done are left behind when room is made, so the highest counts.
std::int64_t position_of(const Chain& chain) {
  return std::ranges::max_element(chain, {}, &Task::position)->position;
}

void check_movable(const Task& task) {
  if (!is_waiting(task.status) && task.status != Status::todo) {
    refuse(task,
           message("cannot_be_moved", "only a task that is waiting or in To Do can be moved."));
  }
}

void move_child(Store& store, const Task& child, Side side, std::optional<TaskId> anchor) {
  Chain chain = store.chain_of(child.id);
  std::erase_if(chain, [&](const Task& step) { return step.id == child.id; });
  const auto siblings = chain.begin() + 1;
  auto place = side == Side::after ? chain.end() : siblings;
  if (anchor) {
    place = std::ranges::find(siblings, chain.end(), *anchor, &Task::id);
    if (place == chain.end()) {
      throw Refusal(message("child_moves_among_siblings",
                            "{} is a child, and moves only among its siblings. `cmdq detach {}` "
                            "takes it out of its chain.",
                            label(child.id), number(child.id)));
    }
    place += side == Side::after ? 1 : 0;
  }
  // What has run, or is running, stays ahead of it.
  for (auto step = place; step != chain.end(); ++step) {
    if (step->status == Status::done || step->owns_path) {
      place = step + 1;
    }
  }
  chain.insert(place, child);
  number_steps(chain);
  store.save(chain);
  store.require_no_cycle(child.id);
}

}  // namespace

Added add_task(Store& store, Task task, std::optional<TaskId> under) {
  if (const auto existing = task.key ? store.unfinished_with_key(*task.key) : std::nullopt) {
    return {.id = *existing};
  }
  store.insert(task);
  if (under) {
    chain_task(store, task.id, *under);
    if (task.status == Status::todo && store.status_of(task.id) != Status::todo) {
      throw Refusal(message("chain_in_queue",
                            "a chain is in one list, and that of {} is in the queue. Leave out "
                            "--todo, or park the chain first.",
                            label(*under)));
    }
  }
  return {.id = task.id, .is_new = true};
}

void update_task(Store& store, Task& task) {
  const Task before = store.task(task.id);
  if (const auto holder = task.key && task.key != before.key ? store.unfinished_with_key(*task.key)
                                                             : std::nullopt) {
    throw Refusal(
        message("key_in_use", "{} has that key already, and is unfinished.", label(*holder)));
  }
  if (task.options.model != before.options.model && task.prompt_delivered) {
    task.conversation.model.reset();  // Or the old model's limit would go on holding it.
  }
  store.save(task);
  for (Task& step : store.chain_of(task.id)) {
    if (step.parent == task.id && follow_edit(step, before.options, task.options)) {
      store.save(step);
    }
  }
}

void promote_task(Store& store, TaskId id) {
  Chain chain = store.chain_of(id);
  promote(chain, id);
  store.save(chain);
  place(store, id, store.new_last_position());
}

void park_task(Store& store, TaskId id, WallTime now) {
  Chain chain = store.chain_of(id);
  park(chain, id, now);
  store.save(chain);
  for (const Task& step : chain) {
    if (step.status == Status::running) {
      stop_active_run(store, step.id, StopReason::parked);
    }
  }
}

void move_task(Store& store, TaskId id, Side side, std::optional<TaskId> anchor) {
  const Task task = store.task(id);
  check_movable(task);
  if (anchor == id) {
    throw Refusal(message("move_beside_itself", "{} cannot go before or after itself.", label(id)));
  }
  const auto other = anchor ? std::optional(store.task(*anchor)) : std::nullopt;
  if (task.parent) {
    move_child(store, task, side, anchor);
    return;
  }
  if (!other) {
    place(store, id, side == Side::before ? store.new_first_position() : store.new_last_position());
    return;
  }
  if (other->parent == id) {
    throw Refusal(message("parent_comes_first", "{} is the parent of {}, and always comes first.",
                          label(id), label(other->id)));
  }
  if (is_finished(other->status) ||
      (other->status == Status::todo) != (task.status == Status::todo)) {
    refuse(*other, message("other_list",
                           "it is not in the same list as {}. `cmdq promote` and `cmdq park` move "
                           "a task between the lists.",
                           label(id)));
  }
  const std::int64_t position =
      position_of(store.chain_of(other->id)) + (side == Side::after ? 1 : 0);
  store.make_room_at(position, task.position);
  place(store, id, position);
}

void chain_task(Store& store, TaskId id, TaskId under) {
  Chain chain = store.chain_of(under);
  Chain own = store.chain_of(id);
  if (own.size() > 1 && own.front().id == id && chain.front().id != id) {
    throw Refusal(message("parent_cannot_be_child",
                          "{} has children, and a chain is one level deep: a parent cannot become "
                          "a child. Detach its children first.",
                          label(id)));
  }
  join(chain, step_of(own, id), under);
  store.save(chain);
  store.require_no_cycle(id);
}

void detach_task(Store& store, TaskId id) {
  Chain chain = store.chain_of(id);
  if (chain.front().id == id) {
    throw Refusal(
        message("not_a_child", "{} is no child, and only a child can be detached.", label(id)));
  }
  Task child = step_of(chain, id);
  leave(child, chain.front());
  child.position = position_of(chain) + 1;
  store.make_room_at(child.position);
  store.save(child);
}

}  // namespace cmdq::store
