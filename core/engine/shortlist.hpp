#pragma once

#include <map>
#include <set>
#include <string>

#include "core/store/store.hpp"

namespace cmdq::engine {

// Spares the broker from reading every path's tasks in every pass.
//
// Most tasks wait for something that they share, such as a limit or a free run, so one of them can
// stand for the rest. While those that stand for others go on waiting as they did, and nothing new
// could start, nothing else could start either. Only a decision on the whole queue starts a task.
class Shortlist {
 public:
  // The paths that this pass has to read. Call it once in each, after the runs have been recorded.
  store::SomePaths paths_to_read(store::Store& store, Now now);
  // Whether a decision on just those paths stands for one on all.
  bool confirms(const DecisionInput& input, const Decision& decision) const;
  // Takes the decision that the pass acts on.
  void learn(const DecisionInput& input, const Decision& decision);
  // A decision on some paths stands only until then, so that a slip cannot hold a task for long.
  std::optional<Millis> time_left(Now now) const;
  void forget() { expires_at_.reset(); }

 private:
  store::TaskNews news_;
  std::optional<AwakeTime> expires_at_;
  WallTime read_at_{};
  // The store holds a scheduled task back until its time, which comes with no change.
  std::optional<WallTime> next_start_;
  bool is_provisional_ = false;
  std::set<RunId> runs_;
  std::map<TaskId, std::string> witnesses_;  // With the code of what each waits for.
  std::set<std::string> paths_;
};

}  // namespace cmdq::engine
