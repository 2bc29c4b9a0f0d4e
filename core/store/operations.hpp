#pragma once

#include <vector>

#include "core/store/store.hpp"

// Edits that span tables. The caller holds a write transaction.
namespace cmdq::store {

// A running task stays Running until its process is gone.
void cancel_task(Store& store, TaskId id, WallTime now);

// Returns the runs whose logs can go. A live run is stopped, and the broker clears up after it.
std::vector<RunId> remove_task(Store& store, TaskId id);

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
