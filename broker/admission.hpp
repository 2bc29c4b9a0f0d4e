#pragma once

#include <optional>
#include <vector>

#include "broker/inquiries.hpp"
#include "broker/reloading_config.hpp"
#include "broker/run_recorder.hpp"
#include "broker/watched_run.hpp"
#include "core/agents/environment.hpp"
#include "core/store/store.hpp"

namespace cmdq::broker {

struct Admitted {
  agents::Sources sources;
  OwnSetup own;
};

// The last look at a task whose turn has come: whether it has its variables, and a client that is
// new enough, has its login and would send no bill that was not asked for. If not, the task gets a
// blocker and uses no attempt, and no other task is held up. Call it in a write transaction.
class Admission {
 public:
  Admission(const os::Paths& paths, store::Store& store, const ReloadingConfig& config)
      : paths_(paths), store_(store), config_(config), inquiries_(paths) {}

  // What the runs that have just ended met in their own set-up, where only a person can help.
  std::vector<BlockedTask> own_faults_in(const LiveRuns& runs, WallTime now) const;
  // Blocks those tasks, takes in the clients' answers, and lifts the blockers that no longer apply.
  // `has_news` says that a command may have been run since the last pass.
  void tend(const std::vector<BlockedTask>& own_faults, bool has_news, Now now);

  // Unset if it is blocked now, or if its client has yet to answer.
  std::optional<Admitted> admit(const Candidate& candidate, Now now);
  // Once one task has been blocked, finds all others that are known to be, which spares a pass for
  // each of them.
  void look_ahead(const DecisionInput& input, Now now);

  // For a broker that leaves after `cmdq stop`.
  void forget_unneeded_secrets();

  std::vector<int> fds() const { return inquiries_.fds(); }
  std::optional<Millis> time_to_next_look(Now now) const;

 private:
  enum class Asking : std::uint8_t { if_needed, never };
  // With neither, the answer is not known yet.
  struct Finding {
    std::optional<Admitted> admitted;
    std::optional<Blocker> blocker;
  };

  Finding examine(const Task& task, bool falls_back, Asking asking, Now now);
  Finding examine_set_up(const Task& task, bool falls_back, Asking asking, Now now);
  Finding examine_client(const Task& task, const agents::Setup& setup, Admitted admitted,
                         Asking asking, Now now);
  void review(Now now);
  void block(const BlockedTask& task, bool notifies, WallTime now);
  void review_within(Millis time, Now now);

  const os::Paths& paths_;
  store::Store& store_;
  const ReloadingConfig& config_;
  Inquiries inquiries_;
  std::optional<int> settings_reviewed_;
  std::optional<AwakeTime> next_review_;  // Unset while nothing is blocked.
  bool has_blocked_ = false;              // In this pass, so that another must follow at once.
};

}  // namespace cmdq::broker
