#pragma once

#include <vector>

#include "core/store/store.hpp"

// Edits that span tables. The caller holds a write transaction.
namespace cmdq::store {

// A running task stays Running until its process is gone.
void cancel_task(Store& store, TaskId id, WallTime now);

// Returns the runs whose logs can go. A live run is stopped, and the broker clears up after it.
std::vector<RunId> remove_task(Store& store, TaskId id);

// Makes every hold due, except paid overage, where a try would be billed.
void probe_now(Store& store, WallTime now);

}  // namespace cmdq::store
