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

}  // namespace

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

void probe_now(Store& store, WallTime now) {
  std::vector<Hold> holds = store.holds();
  for (Hold& hold : holds) {
    if (!hold.obstacle.paid_overage) {
      hold.next_try = std::min(hold.next_try, now);
    }
  }
  store.save(holds);
}

}  // namespace cmdq::store
