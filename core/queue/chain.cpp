#include "core/queue/chain.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/queue/edits.hpp"

namespace cmdq {
namespace {

bool is_in_todo(const Chain& chain) {
  return std::ranges::count(chain, Status::todo, &Task::status) > 0;
}

bool is_done(const Chain& chain) {
  return std::ranges::all_of(chain, [](const Task& step) { return step.status == Status::done; });
}

// A task in a project may join a chain in one of its worktrees, but must not lose its own.
bool can_move(const Task& task, const Conversation& home) {
  const Conversation& own = task.conversation;
  return own.path == home.path ||
         (home.task_worktree() != nullptr && home.project() == own.project() &&
          (!own.worktree || !task.started_at));
}

void check_join(const Chain& chain, const Task& task, TaskId under) {
  const Task& parent = chain.front();
  if (task.id == under || task.id == parent.id) {
    throw Refusal(message("chain_cycle", "{} would come after itself: a chain has no cycles.",
                          label(task.id)));
  }
  check_editable(task);
  if (task.targets_session || parent.targets_session) {
    throw Refusal(message("session_task_in_chain",
                          "a task that is aimed at a session cannot be in a chain, which takes "
                          "path targets only. `cmdq resume` queues another for the same session."));
  }
  const Conversation& home = chain.back().conversation;  // It may have moved to its fallback agent.
  if (!can_move(task, home)) {
    throw Refusal(message("chain_other_path", "a chain stays in one path, and {} is in {}, not {}.",
                          label(parent.id), home.path, task.conversation.path));
  }
  if (task.conversation.account != home.account) {
    throw Refusal(
        message("chain_other_account",
                "a chain has one session and so one account, and that of {} is {}, not {}.",
                label(parent.id), home.account, task.conversation.account));
  }
}

void match_list(Task& task, const Chain& chain) {
  if (is_in_todo(chain)) {
    conclude(task, Status::todo, {}, task.parked_at.value_or(task.created_at));
  } else if (task.status == Status::todo && !is_done(chain)) {
    requeue(task);
  }
}

void requeue_parked_steps(Chain& chain) {
  for (Task& step : chain) {
    if (step.status == Status::todo) {
      requeue(step);
    }
  }
}

}  // namespace

Task& step_of(Chain& chain, TaskId id) {
  return *std::ranges::find(chain, id, &Task::id);
}

void number_steps(Chain& chain) {
  int number = 0;
  for (Task& step : chain) {
    step.step = number++;
  }
}

void join(Chain& chain, Task task, TaskId under) {
  const TaskId parent = chain.front().id;
  check_join(chain, task, under);
  std::erase_if(chain, [&](const Task& step) { return step.id == task.id; });
  const auto place = under == parent ? chain.end() : std::ranges::find(chain, under, &Task::id) + 1;

  if (task.parent != parent) {
    move_to(task, std::prev(place)->conversation);
    match_list(task, chain);
    task.options.is_spare = task.options.is_spare || chain.front().options.is_spare;
    task.options.check = task.options.check ? task.options.check : chain.front().options.check;
    const Caps& caps = chain.front().options.caps;
    task.options.caps = {task.options.caps.time ? task.options.caps.time : caps.time,
                         task.options.caps.quota ? task.options.caps.quota : caps.quota};
    if (task.options.delivery == Delivery::keep) {
      task.options.delivery = chain.front().options.delivery;
    }
    task.options.reviewer =
        task.options.reviewer ? task.options.reviewer : chain.front().options.reviewer;
    if (!task.options.fallback && task.conversation.agent == chain.front().conversation.agent) {
      task.options.fallback = chain.front().options.fallback;
    }
  }
  task.parent = parent;
  task.position = std::ranges::max_element(chain, {}, &Task::position)->position;
  task.owns_path = false;
  task.run_now = false;
  chain.insert(place, std::move(task));
  number_steps(chain);
}

bool follow_edit(Task& child, const RunOptions& before, const RunOptions& after) {
  const bool is_spare_changed = before.is_spare != after.is_spare;
  const bool is_fallback_changed = before.fallback.has_value() != after.fallback.has_value();
  const bool is_check_changed = before.check != after.check && child.options.check == before.check;
  if (is_check_changed) {
    child.options.check = after.check;
  }
  if (is_spare_changed) {
    child.options.is_spare = after.is_spare;
  }
  if (is_fallback_changed) {
    const bool is_there = after.fallback && after.fallback->agent == child.conversation.agent;
    child.options.fallback = is_there ? std::nullopt : after.fallback;
  }
  const bool is_delivery_changed =
      before.delivery != after.delivery && child.options.delivery == before.delivery;
  const bool is_reviewer_changed =
      before.reviewer != after.reviewer && child.options.reviewer == before.reviewer;
  child.options.delivery = is_delivery_changed ? after.delivery : child.options.delivery;
  child.options.reviewer = is_reviewer_changed ? after.reviewer : child.options.reviewer;
  return is_spare_changed || is_fallback_changed || is_check_changed || is_delivery_changed ||
         is_reviewer_changed;
}

void leave(Task& child, const Task& parent) {
  if (child.status == Status::running) {
    check_editable(child);
  }
  child.parent.reset();
  child.step = 0;
  child.priority = std::max(child.priority, parent.priority);  // Or it would go before the chain.
  if (parent.options.fallback) {
    child.options.fallback.reset();  // That was asked for the chain.
  }
  if (child.status != Status::done) {
    move_to(child, child.conversation.anew());
  }
}

void park(Chain& chain, TaskId named, WallTime now) {
  bool moved = false;
  for (Task& step : chain) {
    const bool was_given_up = step.status == Status::cancelled && step.id != named;
    if (step.status == Status::done || step.status == Status::todo || was_given_up) {
      continue;
    }
    moved = true;
    if (step.status != Status::running) {
      conclude(step, Status::todo, {}, now);
    }
  }
  if (!moved) {
    refuse(step_of(chain, named),
           message("nothing_to_park", "there is nothing in the queue to park."));
  }
}

void promote(Chain& chain, TaskId named) {
  if (!is_in_todo(chain)) {
    refuse(step_of(chain, named),
           message("nothing_to_promote", "only a task in To Do can be promoted."));
  }
  requeue_parked_steps(chain);
}

void ask_to_run(Chain& chain, TaskId id) {
  Task& task = step_of(chain, id);
  if (task.status == Status::running) {
    refuse(task, message("started_already", "it has started already."));
  }
  if (task.status == Status::done) {
    refuse(task, message("redo_it", "`cmdq retry {} --fresh` does it all again.", number(task.id)));
  }
  requeue_parked_steps(chain);
  if (!is_waiting(task.status)) {
    requeue(task);
  }
  task.run_now = true;
  task.start_at.reset();
  task.retry_at.reset();
}

void retarget(Chain& chain, TaskId id, const Conversation& target) {
  Task& task = step_of(chain, id);
  const Conversation& old = task.conversation;
  const bool same_place = target.path == old.path && target.account == old.account;
  if (same_place &&
      (target.session_id ? target.session_id == old.session_id : !task.targets_session)) {
    return;
  }
  if (chain.size() > 1) {
    throw Refusal(message("target_of_chain",
                          "{} is in a chain, whose steps share one path, account and session. "
                          "`cmdq detach` takes a child out.",
                          label(id)));
  }
  if (target.agent != old.agent) {
    task.options = task.options.for_any_agent();
  }
  move_to(task, target);
  task.targets_session = target.session_id.has_value();
}

}  // namespace cmdq
