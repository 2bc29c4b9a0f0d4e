#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/queue/hold.hpp"
#include "core/queue/run.hpp"

namespace cmdq {

// As much of a waiting task as the decision needs.
struct Candidate {
  TaskId id{};
  std::string account;
  std::string path;
  std::optional<std::string> model;  // As seen in its session, as named, or the account's.
  bool owns_path = false;
  std::int64_t position = 0;
  RunId last_run{};
  std::optional<WallTime> retry_at;
};

struct Watchdogs {
  Seconds silence{};
  Seconds duration{};
};

// What only the broker, which reads the output, knows of a live run.
struct Pulse {
  AwakeTime last_output{};
  Activity activity = Activity::working;
  Watchdogs watchdogs;
};

struct Switches {
  bool paused = false;
  bool stopped = false;
};

struct Situation {
  std::vector<Candidate> waiting;  // Must include the first task of each path; more is optional.
  std::vector<Run> runs;           // The live ones.
  std::map<RunId, Pulse> pulses;
  std::vector<Hold> holds;
  std::set<std::string> busy_paths;  // Where a person's own session is in mid-turn.
  Switches switches;
  std::size_t max_runs = 1;
};

struct Wait {
  std::string reason;
  std::string advice;
  std::optional<WallTime> until;
  bool needs_person = false;
  bool for_session = false;
};

struct Decision {
  std::vector<Candidate> start;
  std::map<RunId, StopReason> stop;
  std::map<TaskId, Wait> waits;
  std::optional<Millis> look_again_in;  // Unset when only an event can change anything.
};

constexpr Seconds limit_grace{60};
constexpr Seconds linger_grace{10};
// Timers stand still while a laptop sleeps, so a wall-clock deadline is approached in steps.
constexpr Seconds wall_clock_step{30};

// A session can go idle or die without a hook to say so.
constexpr Seconds session_check_step{2};

// What happens next. Tasks that have already started go first, then the rest in their order.
// Under a hold with no reset the paths take turns instead, since the fault may be one task's own.
// A task starts when all of these hold, and otherwise waits for the first that does not:
//   1. The queue is not stopped.
//   2. No hold that binds it has time left.
//   3. The queue is not paused.
//   4. Its path has no run and no earlier task.
//   5. Its own backoff is over.
//   6. No session of the user's own is in mid-turn in its path.
//   7. No other task is probing a hold that binds it.
//   8. Fewer than `max_runs` runs are alive.
// A run is stopped when the queue is stopped, a watchdog expires, it lingers after its result, it
// is working on paid overage, or a limit has bound it for `limit_grace`.
Decision decide(const Situation& situation, Now now);

}  // namespace cmdq
