#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/language/message.hpp"
#include "core/queue/account.hpp"
#include "core/queue/blocker.hpp"
#include "core/queue/budget.hpp"
#include "core/queue/caps.hpp"
#include "core/queue/hold.hpp"
#include "core/queue/run.hpp"

namespace cmdq {

// A task that another waits for: the first step of its chain that is not Done, or one that it comes
// after.
struct OpenStep {
  TaskId id{};
  Status status = Status::queued;
  bool is_link = false;  // If it is Done nonetheless, its work has been taken back.
  bool is_deleted = false;
};

// As much of a waiting task as the decision needs.
struct Candidate {
  TaskId id{};
  ConversationId conversation{};
  std::string account;
  std::string path;
  std::string project;
  // The root of the git working tree that the path is in. Empty outside git.
  std::string working_tree;
  std::optional<std::string> model;  // As seen in its session, as named, or the account's.
  std::optional<std::string> session_id;
  std::optional<Message> open_in;  // Names another process that has its session open.
  bool is_claimed = false;         // That is a terminal, whose end the broker hears of.
  bool run_now = false;
  bool owns_path = false;
  bool is_child = false;
  bool needs_agent = true;  // Or its reviewer. Otherwise what is left uses no quota.
  bool is_spare = false;
  std::optional<std::string> fallback;  // An account.
  bool falls_back = false;              // Set by decide(), which then also changes `account`.
  std::optional<OpenStep> after;
  std::optional<Blocker> blocker;
  Priority priority = Priority::normal;
  std::int64_t position = 0;
  RunId last_run{};
  std::optional<WallTime> start_at;
  std::optional<WallTime> retry_at;

  // A terminal may stay open for days, so only work that is under way holds its path meanwhile.
  bool yields_to_open_session() const { return open_in && !owns_path && !is_child; }
  bool yields_to_blocker() const { return blocker && !owns_path && !is_child; }
};

// Where a task or a run changes files. One place runs one task at a time.
template <class Work>
const std::string& place_of(const Work& work) {
  return work.working_tree.empty() ? work.path : work.working_tree;
}

struct Watchdogs {
  Seconds silence{};
  Seconds duration{};
  Seconds start_up{};
  std::size_t repeats = 0;  // 0 for any number.
};

// What only the broker, which reads the output, knows of a live run.
struct Pulse {
  AwakeTime last_output{};
  Activity activity = Activity::working;
  Watchdogs watchdogs;
  bool has_started = true;  // The client has printed an event.
  std::size_t repeats = 0;  // As in Facts.
  Allowance allowance;      // Its time as of the run's start, and its quota as of now.
};

struct Switches {
  bool paused = false;
  bool stopped = false;
  std::optional<WallTime> away_until;
};

// What is known of an account's use.
struct Standing {
  Usage usage;
  UsageCheck check;
  Person person;
  bool is_billed = false;  // By the token, so that there may never be figures.
};

struct DecisionInput {
  std::vector<Candidate> waiting;  // Must include Store::contenders(); more is optional.
  std::vector<Run> runs;           // The live ones.
  // What each task that is asked about waits for, and what those wait for in turn.
  std::map<TaskId, std::vector<OpenStep>> behind;
  std::map<RunId, Pulse> pulses;
  std::vector<Hold> holds;
  std::set<std::string> busy_paths;  // The places where a person's own session is in mid-turn.
  Budget budget;
  std::map<std::string, Standing> standings;  // By account.
  Seconds figures_last{60};
  Switches switches;
  std::size_t max_runs = 1;
  std::size_t max_runs_per_path = 1;

  // Whether anything is kept for the person on that account.
  bool has_budget(const std::string& account) const {
    const auto standing = standings.find(account);
    return budget.is_set() ||
           (standing != standings.end() && standing->second.person.habits.is_known());
  }
};

struct Wait {
  Message reason;
  Message advice;
  std::optional<WallTime> until;
  std::optional<TaskId> behind;  // The task that has its path or its session.
  bool needs_person = false;
  bool for_session = false;
  bool for_quota = false;  // `until` is a reset, or the end of a budget.
  bool is_brief = false;
};

struct Decision {
  std::vector<Candidate> start;
  std::map<RunId, StopReason> stop;
  std::map<TaskId, Wait> waits;
  std::set<std::string> read_usage;  // Accounts whose client is to be asked for figures.

  std::optional<Millis> look_again_in;  // Unset when only an event can change anything.
};

constexpr Seconds limit_grace{60};
constexpr Seconds linger_grace{10};
// Timers stand still while a laptop sleeps, so a wall-clock deadline is approached in steps.
constexpr Seconds wall_clock_step{30};

// A session can go idle or die without a hook to say so.
constexpr Seconds session_check_step{2};

// What happens next. All the directories of one git working tree count as one path here.
//
// Some tasks stand aside and block nobody: one whose start time has not come, one that comes after
// a task or a step that is not Done, one that has not begun while its session is open elsewhere or
// it has a blocker, and spare ones. In a path the others line up: started tasks, then children,
// then by priority, then by position. Paths go in the order of their first tasks. Under a hold with
// no reset they take turns instead, since the fault may be one task's own.
//
// A task in line starts when all of these hold, and otherwise waits for the first that does not:
//   1. The queue is not stopped, and the task has no blocker.
//   2. No hold that binds it has time left.
//   3. The queue is not paused.
//   4. Its account is under its ceilings.
//   5. Its session and its path have no run and no earlier task.
//   6. No other process has its session open.
//   7. Its own backoff is over.
//   8. No session of the user's own is in mid-turn in its path.
//   9. No other task is probing a hold that binds it.
//  10. Fewer than `max_runs` automatic runs are alive.
//  11. Under a budget, the figures are recent. If the client cannot tell, one task finds out.
// One that a person asked to run now goes first, and needs only 1, 2, 6 and 9, a session in which
// no other task is under way, and fewer than `max_runs_per_path` runs in its path. A check or a
// commit goes first too, and needs only 1 and 7; one that is retried also waits for its path. A
// task that a limit holds starts on its fallback account if it could start there.
//
// A run is stopped when the queue is stopped, a watchdog expires, it reaches a cap, it lingers
// after its result, it has stalled, it is working on paid overage or past a ceiling, or a limit has
// bound it for `limit_grace`.
Decision decide(const DecisionInput& input, Now now);

}  // namespace cmdq
