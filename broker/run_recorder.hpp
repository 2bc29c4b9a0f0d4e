#pragma once

#include <map>
#include <vector>

#include "broker/after_commit.hpp"
#include "broker/reloading_config.hpp"
#include "broker/watched_run.hpp"
#include "core/board/board.hpp"
#include "core/queue/conflicts.hpp"
#include "core/store/store.hpp"

namespace cmdq::broker {

using LiveRuns = std::map<RunId, WatchedRun>;

// Stores what the runs have shown since the last pass: about their tasks, accounts and cost.
class RunRecorder {
 public:
  RunRecorder(const os::Paths& paths, store::Store& store, ReloadingConfig& config,
              AfterCommit& after_commit)
      : paths_(paths), store_(store), config_(config), after_commit_(after_commit) {}

  // Inside a transaction. Runs that are over leave `watched_runs` after the commit.
  void record(LiveRuns& watched_runs, const std::vector<board::Session>& sessions, WallTime now);

 private:
  void record_progress(Run& run, WatchedRun& watched, WallTime now);
  void record_expense(const Run& run, const WatchedRun& watched, int users, WallTime now);
  void record_account_news(const Run& run, const Task* task, const Facts& facts, WallTime now);
  void record_conflicts(const std::vector<Run>& runs, const LiveRuns& watched_runs, WallTime now);
  void record_end(const Run& run, const WatchedRun& watched, WallTime now);
  void record_accounts_part(const Run& run, const Task* task, Ending& ending, WallTime now);
  void raise(const Run& run, const Obstacle& met, WallTime now);
  Report report_of(const Run& run, WallTime now);

  const os::Paths& paths_;
  store::Store& store_;
  ReloadingConfig& config_;
  AfterCommit& after_commit_;
  ConflictWatch conflicts_;
};

}  // namespace cmdq::broker
