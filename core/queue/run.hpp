#pragma once

#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "core/language/message.hpp"
#include "core/queue/hold.hpp"
#include "core/queue/ledger.hpp"
#include "core/queue/task.hpp"
#include "core/queue/usage.hpp"

namespace cmdq {

// Why cmdq ended a run. It is stored before the run is told, and it decides the task's status.
enum class StopReason : std::uint8_t {
  cancelled,
  parked,
  shutdown,
  held,
  silent,
  too_long,
  lingering,  // It gave its result and did not exit.
  stalled,
  handed_off,
  budget,
  never_started,
  looping,
  capped,
};
constexpr std::array<std::string_view, 13> names_of(StopReason /*tag*/) {
  return {"cancelled",     "parked",    "shutdown", "held",       "silent",
          "too_long",      "lingering", "stalled",  "handed_off", "budget",
          "never_started", "looping",   "capped"};
}

// One process started for a task. The row outlives a deleted task until the process is gone.
struct Run {
  RunId id{};
  TaskId task{};
  ConversationId conversation{};
  Agent agent = Agent::claude;
  Stage stage = Stage::agent;
  std::string account;
  std::string path;
  std::string project;       // Whose settings apply. It differs from the path in a worktree.
  std::string working_tree;  // As for a Candidate. It is not stored.
  std::optional<std::string> model;  // Expected at first, then as the client reports it.
  std::optional<StopReason> stop_reason;
  bool manual = false;
  bool is_spare = false;
  std::size_t background_tasks = 0;
  WallTime started_at{};
  AwakeTime started_awake{};
};

enum class Activity : std::uint8_t {
  working,
  wrapping_up,  // The model has given its last word, so no further request is in sight.
  finished,     // It has given its result and has nothing in the background.
  stalled,      // It cannot reach the service, and would wait for that without end.
};

constexpr std::size_t max_last_words_bytes = 8192;

// What a run's output has shown so far.
struct Facts {
  std::optional<std::string> session_id;
  std::optional<std::string> model;
  bool message_accepted = false;
  bool served = false;         // Real model output, as opposed to an error in the model's voice.
  bool overage_known = false;  // The client reports overage only after the output that it paid for.
  Activity activity = Activity::working;
  std::size_t background_tasks = 0;  // Commands and subagents.
  std::optional<Obstacle> obstacle;
  Usage first_usage;
  Usage usage;
  Tokens tokens;
  std::string last_words;
  std::optional<std::string> response;
  std::optional<AgentReport> report;
  std::vector<std::string> failed_servers;  // Of MCP.
  std::size_t repeats = 0;    // Calls in a row that were made before, with the same result.
  std::string repeated_call;  // The last of them.
  std::vector<Denial> denials;
  std::set<std::string> edited_files;  // With the client's own tools; commands go unseen.
  bool may_have_written = false;       // It has called a tool that does more than read.
  bool is_own_fault = false;           // What it met lies in its task's set-up, not the account.
};

namespace outcome {

struct Done {};
struct NeedsInput {
  Message reason;
};
struct Held {
  Obstacle obstacle;
  bool alone = false;  // Other tasks get through, so only this one waits.
};
struct Transient {
  Message reason;
};
struct Interrupted {
  Message reason;
  bool abruptly = false;  // The client had no chance to save the end of its session.
};
struct SessionMissing {};
struct SessionBusy {};  // Another process opened it just before the run did.
struct ContextFull {};  // The session has become too long for the model.
struct Failed {
  Message reason;
  bool unexplained = false;  // An error that cmdq does not know, which may be the account's.
};

}  // namespace outcome

using Outcome = std::variant<outcome::Done, outcome::NeedsInput, outcome::Held, outcome::Transient,
                             outcome::Interrupted, outcome::SessionMissing, outcome::SessionBusy,
                             outcome::ContextFull, outcome::Failed>;

}  // namespace cmdq
