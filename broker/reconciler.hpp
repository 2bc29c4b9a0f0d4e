#pragma once

#include <optional>
#include <vector>

#include "broker/admission.hpp"
#include "broker/after_commit.hpp"
#include "broker/housekeeping.hpp"
#include "broker/keep_awake.hpp"
#include "broker/reloading_config.hpp"
#include "broker/run_recorder.hpp"
#include "broker/terminal_watch.hpp"
#include "broker/usage_checks.hpp"
#include "broker/watched_run.hpp"
#include "core/board/board.hpp"
#include "core/engine/shortlist.hpp"
#include "core/store/store.hpp"

namespace cmdq::broker {

struct PassResult {
  bool changed = false;
  bool finished = false;  // The queue is stopped and its last run is gone.
  std::optional<Millis> look_again_in;
};

// Compares the store with what is alive, and acts on the difference. The first pass after a crash
// is like any other, so there is no recovery code.
class Reconciler {
 public:
  explicit Reconciler(const os::Paths& paths);

  const config::Settings& settings() { return config_.get().global; }

  // All or nothing: after an exception the next pass starts from the store and the files again.
  PassResult pass();
  // One of these becomes ready when a run prints or ends, or a question to a client or a terminal
  // ends.
  std::vector<int> fds() const;

 private:
  struct Choice {
    DecisionInput input;
    Decision decision;
    bool is_on_whole_queue = true;
  };

  bool is_busy() const {
    return !live_.empty() || !usage_checks_.fds().empty() || !admission_.fds().empty();
  }
  PassResult reconcile(Now now);
  bool is_asking(const Run& run, WallTime now);
  void lift_allowed_overage();
  Choice choose(const std::vector<board::Session>& sessions, Now now);
  DecisionInput current_situation(const std::vector<board::Session>& sessions, WallTime now,
                                  const store::SomePaths& only_in);
  void record_decision(const Decision& decision, const DecisionInput& input, Now now);
  void keep_learning(const std::vector<board::Session>& sessions, WallTime now);
  void tend_routines(WallTime now);
  void tell_the_user(const Decision& decision, WallTime now);
  void record_start(const Candidate& candidate, Admitted admitted, Now now);
  void record_stop(Run& run, StopReason reason);

  os::Paths paths_;
  store::Store store_;
  ReloadingConfig config_;
  os::GrowthWatch growth_;
  UsageChecks usage_checks_;
  Admission admission_{paths_, store_, config_};
  TerminalWatch terminals_;
  Housekeeping housekeeping_;
  KeepAwake keep_awake_;
  AfterCommit after_commit_;
  RunRecorder run_recorder_{paths_, store_, config_, after_commit_};
  LiveRuns live_;
  engine::Shortlist shortlist_;
  std::optional<int> settings_decided_on_;
  os::Fd routine_alarm_;
  WallTime learn_again_at_;
  std::int64_t revision_ = 0;
};

}  // namespace cmdq::broker
