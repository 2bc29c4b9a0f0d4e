#include "core/store/operations.hpp"

#include "core/queue/edits.hpp"
#include "core/queue/fallback.hpp"

namespace cmdq::store {
namespace {

void erase_task(Store& store, const Task& task, Leftovers& leftovers) {
  leftovers.attachments += store.erase(task);
  if (task.status == Status::running) {
    stop_active_run(store, task.id, StopReason::cancelled);
  }
  for (const PastRun& run : store.runs_of(task.id)) {
    if (!run.alive) {
      store.erase(run.id);
      leftovers.runs.push_back(run.id);
    }
  }
  leftovers.tasks.push_back(task.id);
  if (const Worktree* tree = task.conversation.task_worktree()) {
    leftovers.worktrees.insert(tree->id);
  }
  leftovers.images.insert(leftovers.images.end(), task.options.images.begin(),
                          task.options.images.end());
}

void probe_limits_raised_before(Store& store, const std::string& account, WallTime drop,
                                WallTime now) {
  std::vector<Hold> holds = store.holds();
  bool changed = false;
  for (Hold& hold : holds) {
    // The figures say nothing of one model's limit.
    if (hold.account == account && hold.obstacle.resets() && hold.obstacle.model_family.empty() &&
        hold.raised_at <= drop && hold.next_try > now) {
      hold.next_try = now;
      changed = true;
    }
  }
  if (changed) {
    store.save(holds);
  }
}

}  // namespace

bool record_obstacle(Store& store, const Obstacle& obstacle, const Report& report,
                     std::optional<TaskId> task, Seconds resume_buffer) {
  std::vector<Hold> holds = store.holds();
  const Raised raised = raise_hold(holds, obstacle, report, resume_buffer);
  if (raised != Raised::already) {
    store.save(holds);
  }
  if (raised == Raised::anew) {
    store.insert(event_for(obstacle, task, report.at));
  }
  return raised != Raised::already;
}

void record_usage(Store& store, const std::string& account_name,
                  const std::vector<UsageReading>& readings, LimitPolicy policy, WallTime now) {
  Account account = store.account(account_name);
  const Usage before = account.usage;
  bool reached_limit = false;
  bool dropped = false;
  for (const UsageReading& reading : readings) {
    const UsageNews news = merge(account.usage, reading.usage, reading.freshness, now);
    reached_limit = reached_limit || news.reached_limit;
    dropped = dropped || news.dropped;
  }
  if (account.usage == before) {
    return;
  }
  store.save(account);
  auto limit = limit_in(account.usage, now);
  if (limit && reached_limit && policy.hold_when_full) {
    // No run reports this, so it counts as no probe.
    const Report report{.account = account_name, .newest_run = store.newest_run(), .at = now};

    limit->foreseen = true;
    record_obstacle(store, *limit, report, std::nullopt, policy.resume_buffer);
  } else if (!limit && dropped) {
    probe_limits_raised_before(store, account_name, last_seen(account.usage).value_or(now), now);
  }
}

bool stop_active_run(Store& store, TaskId id, StopReason reason) {
  for (Run& run : store.active_runs()) {
    if (run.task == id) {
      run.stop_reason = reason;
      store.save(run);
      return true;
    }
  }
  return false;
}

void cancel_task(Store& store, TaskId id, WallTime now) {
  Task task = store.task(id);
  if (!stop_active_run(store, id, StopReason::cancelled)) {
    cancel(task, now);
    store.save(task);
  }
}

Leftovers remove_task(Store& store, TaskId id) {
  const Chain chain = store.chain_of(id);
  Leftovers leftovers;
  for (const Task& step : chain) {
    if (step.id == id || step.parent == id) {
      erase_task(store, step, leftovers);
    }
  }
  return leftovers;
}

Leftovers remove_finished_tasks(Store& store, const std::optional<std::string>& path,
                                const std::function<bool(const Task&)>& is_kept) {
  Leftovers leftovers;
  for (const TaskId id : store.finished_task_ids(path)) {
    if (const Task task = store.task(id); !is_kept || !is_kept(task)) {
      erase_task(store, task, leftovers);
    }
  }
  for (const ConversationId id : store.unused_conversations(path)) {
    leftovers.attachments += store.erase_if_unused(id);
  }
  return leftovers;
}

void move_to_fallback(Store& store, TaskId id, const std::string& usual_mode, WallTime now) {
  Chain chain = store.chain_of(id);
  Task& first = step_of(chain, id);
  const Fallback to = first.options.fallback.value_or(Fallback());
  fall_back(first, to, usual_mode, true, now);
  store.save(first);
  for (Task& step : chain) {
    if (step.step > first.step && follows_a_move(step)) {
      fall_back(step, to, usual_mode, false, now);
      step.conversation = first.conversation;
      store.save(step);
    }
  }
}

void return_from_fallback(Store& store, TaskId id) {
  Chain chain = store.chain_of(id);
  const Task moved = step_of(chain, id);
  Conversation old = moved.handover.value_or(Handover()).from;
  old.path = moved.conversation.path;
  old.worktree = moved.conversation.worktree;
  for (const Conversation& kept : old.session_id
                                      ? store.conversations_starting_with(*old.session_id)
                                      : std::vector<Conversation>()) {
    old.id = kept.account == old.account ? kept.id : old.id;
  }
  store.save(old);
  for (Task& step : chain) {
    if (step.handover && step.conversation.id == moved.conversation.id) {
      undo_fallback(step, old);
      store.save(step);
    }
  }
}

std::optional<std::string> name_account(Store& store, const std::string& name, Agent agent,
                                        const std::string& home) {
  if (store.find_account(agent, home) == name) {
    return std::nullopt;
  }
  auto displaced = store.has_account(name) ? remove_account(store, name) : std::nullopt;
  if (const std::string current = store.account_for_home(agent, home); current != name) {
    store.rename_account(current, name);
  }
  return displaced;
}

std::optional<std::string> remove_account(Store& store, const std::string& name) {
  if (!store.is_account_in_use(name)) {
    store.erase_account(name);
    return std::nullopt;
  }
  std::string automatic = store.unused_account_name(store.account(name).agent);
  store.rename_account(name, automatic);
  return automatic;
}

void probe_now(Store& store, WallTime now, std::optional<HoldKind> only) {
  store.release_tasks_held_alone();
  store.forget_blockers();
  std::vector<Hold> holds = store.holds();
  for (Hold& hold : holds) {
    if (!hold.obstacle.paid_overage && (!only || hold.obstacle.kind == *only)) {
      hold.next_try = std::min(hold.next_try, now);
    }
  }
  store.save(holds);
}

}  // namespace cmdq::store
