#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/language/message.hpp"
#include "core/queue/agent.hpp"
#include "core/queue/findings.hpp"
#include "core/queue/ids.hpp"
#include "core/queue/landing.hpp"
#include "core/queue/names.hpp"
#include "core/queue/time.hpp"
#include "core/queue/worktree.hpp"

namespace cmdq {

// "#12".
std::string label(TaskId id);

constexpr std::size_t max_prompt_bytes = std::size_t{1} << 20U;

enum class Status : std::uint8_t {
  todo,
  queued,
  running,
  waiting_limit,
  interrupted,
  needs_input,
  done,
  failed,
  cancelled,
};
constexpr std::array<std::string_view, 9> names_of(Status /*tag*/) {
  return {"todo",        "queued", "running", "waiting_limit", "interrupted",
          "needs_input", "done",   "failed",  "cancelled"};
}

// "Waiting for reset".
Message title_of(Status status);
// It will start without anyone's help once its turn comes.
bool is_waiting(Status status);
bool is_finished(Status status);

// The store holds these as numbers, so that it can sort by them.
enum class Priority : std::uint8_t { high, normal, low };

constexpr std::array<std::string_view, 3> names_of(Priority /*tag*/) {
  return {"high", "normal", "low"};
}

// A tool call that the client refused because nobody was there to approve it.
struct Denial {
  std::string tool;
  std::string subject;             // The command, file or address.
  std::vector<std::string> rules;  // What would allow it; empty if no rule can.

  bool operator==(const Denial&) const = default;
};

Message describe(const Denial& denial);

struct AgentAccount {
  Agent agent = Agent::codex;
  std::string account;

  bool operator==(const AgentAccount&) const = default;
};
// Where a task goes when a limit holds it.
using Fallback = AgentAccount;

// Each is unset to follow the settings, and 0 for none.
struct Caps {
  std::optional<std::int64_t> time;  // In seconds.
  std::optional<int> quota;          // In percent of a 5-hour window.
};

// Of the runs that ask a model.
struct Consumption {
  std::int64_t millis = 0;
  double quota = 0;
};

// Where an imported task comes from.
struct Source {
  std::string place;        // A file or an address. Empty if it was not imported.
  std::string note;         // What its agent is told of that.
  bool is_foreign = false;  // Its text is somebody else's.
};

// What the user chose for one task. Anything unset follows the settings at the time of each run.
struct RunOptions {
  std::optional<std::string> model;
  std::optional<std::string> effort;
  std::optional<std::string> permission_mode;
  std::vector<std::string> allow;
  std::vector<std::string> images;        // cmdq's own copies, by name in its directory of images.
  std::string search_path;                // The PATH that the task was added under.
  std::optional<std::string> executable;  // A client that the same shell named.
  std::optional<std::string> check;       // Empty for none, whatever the settings say.
  std::optional<Fallback> fallback;
  bool is_spare = false;  // It runs only on quota that would lapse.
  Delivery delivery = Delivery::keep;
  std::optional<AgentAccount> reviewer;
  Caps caps;
  std::vector<std::string> tags;

  // Those that still mean something under another agent.
  RunOptions for_any_agent() const {
    return {.images = images,
            .search_path = search_path,
            .check = check,
            .is_spare = is_spare,
            .delivery = delivery,
            .reviewer = reviewer,
            .caps = caps,
            .tags = tags};
  }
};

// cmdq's own record of a client session, whose id is unknown at first and may change. The steps of
// a chain share one, and so do the tasks aimed at one session.
struct Conversation {
  ConversationId id{};  // Zero until it is stored.
  Agent agent = Agent::claude;
  std::string account;
  std::string path;
  std::optional<std::string> session_id;  // Set once the client has confirmed it.
  std::optional<std::string> model;       // The last one seen.
  std::optional<Worktree> worktree;       // The one of cmdq's that the path is in.

  // What the path stands for: in a worktree, its counterpart in the repository.
  std::string project() const { return worktree ? worktree->in_repository(path) : path; }
  // Null outside a worktree, and in a session's.
  const Worktree* task_worktree() const {
    return worktree && worktree->is_for_tasks ? &*worktree : nullptr;
  }
  // A conversation in the same place that has yet to begin.
  Conversation anew() const {
    return {.agent = agent, .account = account, .path = path, .worktree = worktree};
  }

  bool operator==(const Conversation&) const = default;
};

// What a run does.
enum class Stage : std::uint8_t { setup, agent, check, audit, commit, review, land };

constexpr std::array<std::string_view, 7> names_of(Stage /*tag*/) {
  return {"setup", "agent", "check", "audit", "commit", "review", "land"};
}

// Only these start a client, and use quota.
constexpr bool asks_a_model(Stage stage) {
  return stage == Stage::agent || stage == Stage::review;
}

// The check of the agent's latest work.
struct CheckState {
  std::string command;  // Empty until one has run.
  bool has_passed = false;
  int rounds = 0;  // Failures that have gone back to the agent.
};

// Whether its runs have changed files. A later value outranks an earlier one.
enum class Footprint : std::uint8_t { none, unknown, some };

constexpr std::array<std::string_view, 3> names_of(Footprint /*tag*/) {
  return {"none", "unknown", "some"};
}

// How a task was before it moved to its fallback agent.
struct Handover {
  WallTime at{};
  Conversation from;
  RunOptions options;  // Of these, the store keeps the ones that only its agent knows.

  bool had_begun = false;
  std::optional<std::string> follow_up;
  bool is_pending = false;  // The new agent has yet to answer.
};

struct Task {
  TaskId id{};
  bool is_brief = false;  // Read with store::Extent::brief, so that it cannot be saved.
  std::string prompt;
  RunOptions options;
  Conversation conversation;
  bool targets_session = false;    // It was aimed at a session that existed already.
  std::optional<std::string> key;  // No task is added while an unfinished one has the same.
  std::vector<TaskId> after;       // It begins once these are Done. Change it with Store::link().
  Source source;
  std::optional<RoutineId> routine;

  Priority priority = Priority::normal;
  std::int64_t position = 0;  // The steps of a chain share one.
  std::optional<TaskId> parent;
  int step = 0;  // Counts a parent's children from 1.
  std::optional<WallTime> start_at;
  bool run_now = false;  // A person wants it started out of turn.

  Status status = Status::queued;
  Message reason;          // What last happened to it. Why it waits now comes from decide().
  bool owns_path = false;  // It has started and not ended, so its path's other tasks wait.
  std::optional<WallTime> retry_at;
  int failed_attempts = 0;
  int times_held = 0;  // Runs in a row that met an obstacle with no reset, and were not served.
  int runs = 0;
  Consumption used_before;  // Its caps count from here.
  bool has_failed = false;  // And has not been Done since.
  bool handed_off = false;  // It is Done because a person took it over in a terminal.

  bool prompt_delivered = false;         // Known to have entered the session.
  std::optional<std::string> follow_up;  // Text for the session that is not yet known to be in it.
  std::optional<std::string> last_follow_up;  // The last that did enter it.
  std::string last_words;                     // The model's, also from a run that was cut off.
  // What the person has replied since it was last Done. A new session is told that too.
  std::optional<std::string> unanswered_reply;
  std::string answered_replies;  // The earlier ones, for the notes that a new session gets.
  // Its session has outgrown the model's context, and the new one has yet to answer.
  bool is_changing_session = false;
  std::optional<Handover> handover;

  Stage stage = Stage::agent;  // Past that once the agent has finished. See next_stage().
  CheckState check;
  Footprint footprint = Footprint::none;
  Findings findings;
  Landing landing;

  std::optional<std::string> response;
  std::vector<Denial> denials;
  std::vector<Message> warnings;
  Message left_out;  // Says which attachments did not fit into what was sent.

  WallTime created_at{};
  std::optional<WallTime> parked_at;
  std::optional<WallTime> started_at;
  std::optional<WallTime> finished_at;
};

// As much of a task as it takes to put it in its place in a list.
struct TaskOutline {
  TaskId id{};
  std::optional<TaskId> parent;
  int step = 0;
  Status status = Status::queued;
  Priority priority = Priority::normal;
  std::int64_t position = 0;
  bool owns_path = false;
  bool is_ready = false;  // Its work waits to be merged.
  std::optional<WallTime> finished_at;
  std::string path;  // The project's, for one in a worktree.
};

// That of its status, or "Handed off".
Message title_of(const Task& task);

// Whether the tasks that come after it may begin.
bool releases_others(const Task& task);

// False if it goes on in a session that a person or an earlier step began.
bool begins_its_session(const Task& task);

// Anything new to say takes it back to the agent.
Stage next_stage(const Task& task);

enum class Assurance : std::uint8_t { checked, unchecked, no_changes };

constexpr std::array<std::string_view, 3> names_of(Assurance /*tag*/) {
  return {"checked", "unchecked", "no_changes"};
}

// Unset unless its runs have made it Done.
std::optional<Assurance> assurance_of(const Task& task);
// Whether its tests fail on the old code. Unset if that was not tried, or it is not Done.
std::optional<bool> is_proven(const Task& task);
// "proven", "checked", "unchecked", "changed no files" or "checked, changed no files"; otherwise
// empty.
Message describe_assurance(const Task& task);

// Its agent has asked a question or has said that it is blocked, and that is why it needs you.
bool awaits_reply(const Task& task);

// It has stopped short of Done, with edits made in a working tree that other tasks share.
bool has_left_edits(const Task& task);
bool has_left_another_branch(const Task& task);

// How long it has been in To Do.
Millis time_in_todo(const Task& task, WallTime now);
bool is_stale(const Task& task, WallTime now);

// cmdq's own words in a session, beside the continuation prompt.
constexpr std::string_view tools_now_allowed =
    "The tool calls that were denied earlier are now allowed. Make them again exactly as before, "
    "then finish the task.";
constexpr std::string_view loop_reminder =
    "You were stopped because you kept repeating a call that gave the same result each time. Try "
    "something else. If you are waiting for something, wait within one call. If you cannot go on, "
    "report that you are blocked. The call was ";
constexpr std::string_view cut_off_reminder =
    "You were cut off while working on the request below. Go on with it, and do not redo finished "
    "work.\n\n";

// What the next run is told. "Continue" is safe only when the session has everything else.
std::string next_message(const Task& task, const std::string& continuation_prompt);

// Has it start over in another conversation.
void move_to(Task& task, Conversation conversation);
// Leaves the session behind; the next run begins a new one with the original prompt.
void forget_session(Task& task);

// Takes the task out of the running order, with a status that is final or needs a person.
void conclude(Task& task, Status status, Message reason, WallTime now);

}  // namespace cmdq
