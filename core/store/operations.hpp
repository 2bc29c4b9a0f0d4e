#pragma once

#include <vector>

#include "core/store/store.hpp"

// Edits that span tables. The caller holds a write transaction.
namespace cmdq::store {

// The user's word replaces any reason that cmdq had for stopping it. False if it has no live run.
bool stop_active_run(Store& store, TaskId id, StopReason reason);
// A running task stays Running until its process is gone.
void cancel_task(Store& store, TaskId id, WallTime now);

// Of deleted tasks. The files can go once the transaction is committed.
struct Leftovers {
  std::vector<TaskId> tasks;
  std::vector<RunId> runs;
  std::vector<std::string> images;
  std::set<WorktreeId> worktrees;  // That tasks were in.
  std::size_t attachments = 0;
};

// With its children. A live run is stopped, and the broker clears up after it.
Leftovers remove_task(Store& store, TaskId id);
// Except those of a chain that is unfinished, and those that `is_kept`. Attachments that nothing
// refers to go as well.
Leftovers remove_finished_tasks(Store& store, const std::optional<std::string>& path,
                                const std::function<bool(const Task&)>& is_kept = {});

// Both take along the later steps of its chain.
void move_to_fallback(Store& store, TaskId id, const std::string& usual_mode, WallTime now);
void return_from_fallback(Store& store, TaskId id);

// A session resumes only in the home that began it. So when a name is removed or given to another
// home, its tasks stay where they are under an automatic name, which these return.
std::optional<std::string> name_account(Store& store, const std::string& name, Agent agent,
                                        const std::string& home);
std::optional<std::string> remove_account(Store& store, const std::string& name);

// Raises a hold, with one event however many runs meet it. True if anything changed.
bool record_obstacle(Store& store, const Obstacle& obstacle, const Report& report,
                     std::optional<TaskId> task, Seconds resume_buffer);

struct UsageReading {
  Usage usage;
  Freshness freshness = Freshness::undated;
};

struct LimitPolicy {
  bool hold_when_full = true;
  Seconds resume_buffer{};
};

// Merges figures, the oldest first. A window that is newly full holds the account before any task
// is launched into it, and a drop has a limit hold probed.
void record_usage(Store& store, const std::string& account_name,
                  const std::vector<UsageReading>& readings, LimitPolicy policy, WallTime now);

// Makes every hold due, except paid overage, where a try would be billed.
void probe_now(Store& store, WallTime now, std::optional<HoldKind> only = std::nullopt);

}  // namespace cmdq::store
