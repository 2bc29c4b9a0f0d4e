#pragma once

#include <string>
#include <vector>

#include "core/queue/account.hpp"
#include "core/queue/decide.hpp"
#include "core/queue/run.hpp"

// How a run changes its task: at the start, as facts come in, and at the end.
namespace cmdq {

void begin_run(Task& task, Stage stage, WallTime now);

// Takes in what is known of the session. True if that was news.
bool absorb(Task& task, const Facts& facts);

// One unknown error is the task's. From the third quick one in a row they are the account's: this
// returns the obstacle, and after the third it also turns `outcome` into a hold so that the tasks
// which probe are kept.
std::optional<Obstacle> count_unexplained_failure(Account& account, Outcome& outcome,
                                                  const Facts& facts, Millis run_time);

// True if the task has met this obstacle before, and other tasks have been served since: it lies in
// the task's own PATH, project or session, and must not hold the account again.
bool is_held_alone(const Task& task, const Obstacle& obstacle, const Facts& facts,
                   const std::vector<Hold>& holds);

// What a shell exits with if it cannot run a program. A stage exits with it too, if the state of
// its worktree is in the way; its last line then gives the cause.
constexpr int exit_cannot_start = 126;
// As a shell reports SIGKILL. `cmdq stage` also exits so after any other accident.
constexpr int exit_killed = 137;

// How a run that is not the agent's has ended.
struct StageExit {
  std::optional<int> code;   // Unset if its keeper died first.
  std::string output;        // Trimmed, and fit to be sent.
  std::string telling_line;  // The one that best says what went wrong.
};

struct Ending {
  Stage stage = Stage::agent;
  Outcome outcome;
  Facts facts;
  std::optional<StopReason> stop_reason;
  std::vector<Message> warnings;
  Watchdogs watchdogs;
  int max_attempts = 1;
  WallTime at{};

  bool was_manual = false;
  std::string check;               // The command that is in force for the task; empty for none.
  bool has_check_at_root = false;  // Its repository has one, which its work must not weaken either.
  int check_rounds = 0;
  Footprint footprint = Footprint::unknown;
  Aftermath left;
  StageExit exit;
  std::string quoted_reply;  // A reviewer's, fit to be sent.
};

// Gives the task its next status. The reason for a stop outranks what the client says, with one
// exception: finished work is kept, unless the user cancelled it.
// A task that has another stage to go through is left first in line for that: the worktree's
// set-up, the agent, the check, the audit of that, and in a worktree the commit, the review and
// the landing. A failed check goes back to the agent, and so do one that passes only because it was
// weakened, a reviewer's objections and a landing that needs a repair.
//
// An agent's work counts as finished if it reports so. If it gives no report, that takes changed
// files or a check that passes. A denial with nothing changed outranks both.
void settle(Task& task, const Ending& ending);

}  // namespace cmdq
