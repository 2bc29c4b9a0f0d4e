#include "core/store/operations.hpp"

#include "core/queue/edits.hpp"

namespace cmdq::store {
namespace {

// The user's word replaces any reason that cmdq had for stopping it.
bool cancel_live_run(Store& store, TaskId id) {
  for (Run& run : store.live_runs()) {
    if (run.task == id) {
      run.stop_reason = StopReason::cancelled;
      store.save(run);
      return true;
    }
  }
  return false;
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

void cancel_task(Store& store, TaskId id, WallTime now) {
  Task task = store.task(id);
  if (!cancel_live_run(store, id)) {
    cancel(task, now);
    store.save(task);
  }
}

std::vector<RunId> remove_task(Store& store, TaskId id) {
  store.erase(store.task(id));
  cancel_live_run(store, id);
  std::vector<RunId> ended;
  for (const PastRun& run : store.runs_of(id)) {
    if (!run.alive) {
      store.erase(run.id);
      ended.push_back(run.id);
    }
  }
  return ended;
}

void probe_now(Store& store, WallTime now, std::optional<HoldKind> only) {
  store.release_tasks_held_alone();
  std::vector<Hold> holds = store.holds();
  for (Hold& hold : holds) {
    if (!hold.obstacle.paid_overage && (!only || hold.obstacle.kind == *only)) {
      hold.next_try = std::min(hold.next_try, now);
    }
  }
  store.save(holds);
}

}  // namespace cmdq::store
