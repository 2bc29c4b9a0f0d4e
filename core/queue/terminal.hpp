#pragma once

#include <optional>
#include <string>

#include "core/queue/task.hpp"

namespace cmdq {

enum class TerminalId : std::int64_t {};  // NOLINT(performance-enum-size): it holds a row id.

// "t3".
std::string label(TerminalId id);

enum class Phase : std::uint8_t {
  opening,   // It has claimed its session, and has no process yet.
  starting,  // The plugin has not been heard from.
  working,
  idle,
  needs_input,
  closing,        // For a limit. Whatever its client still reports changes nothing.
  waiting_limit,  // Closed until the reset.
};
constexpr std::array<std::string_view, 7> names_of(Phase /*tag*/) {
  return {"opening", "starting", "working", "idle", "needs_input", "closing", "waiting_limit"};
}

// What the first message in a terminal means for its task.
enum class Takeover : std::uint8_t {
  none,
  unless_it_has_more,  // The task is handed off, unless it has been given a reply to send since.
  with_its_text,       // That message is the task's own.
};
constexpr std::array<std::string_view, 3> names_of(Takeover /*tag*/) {
  return {"none", "unless_it_has_more", "with_its_text"};
}

// An interactive session that cmdq looks after. While its row exists, no run enters that session.
struct Terminal {
  TerminalId id{};
  Conversation conversation;
  std::optional<TaskId> task;
  Takeover takeover = Takeover::none;
  bool has_task_waiting = false;  // It has made that task Waiting for reset.
  bool is_adopted = false;        // A person's own session at a limit, which cmdq never closes.
  std::string name;               // The person's choice; empty for the title.
  std::string title;
  WallTime opened_at{};

  std::optional<std::string> model;
  std::optional<std::string> permission_mode;  // As last seen.
  std::string search_path;
  std::optional<std::string> first_prompt;  // Until it has started.

  Phase phase = Phase::opening;
  WallTime since{};
  bool owes_notice = false;  // It waits for the person, who has not been told.
  std::int32_t pid = 0;
  std::int64_t pid_birth = 0;  // Tells it from a later process with that id.

  std::optional<WallTime> resets_at;  // Set while a limit has stopped its work.
  WallTime limited_at{};
  bool must_close = false;  // The client will not continue by itself.
  std::optional<WallTime> continued_for;

  bool has_process() const { return phase != Phase::opening && phase != Phase::waiting_limit; }
  bool operator==(const Terminal&) const = default;
};

// The client is slower than this only when a dialog is in the way.
constexpr Seconds usual_start{5};
// The client's own continuation comes up to a minute and a half after the reset.
constexpr Seconds clients_turn{120};

bool is_stuck(const Terminal& terminal, WallTime now);

void enter(Terminal& terminal, Phase phase, WallTime now);
// Ignores a reset that is long past or was continued for already, so that no limit can make it
// loop.
void meet_limit(Terminal& terminal, WallTime resets_at, WallTime now);
// A menu that opens right after a limit is the client's way to say that it will not continue.
void see_menu(Terminal& terminal, WallTime now);
void leave_limit(Terminal& terminal);
void note_continuation(Terminal& terminal, WallTime now);

enum class Step : std::uint8_t {
  start,
  notify,
  close,   // For the limit.
  bury,    // Its process is gone.
  forget,  // Nobody wants it continued any more.
  nudge,   // Continue it in place.
  reopen,
};

struct Due {
  Step step = Step::start;
  WallTime at{};  // The epoch for at once.
};

struct Circumstances {
  bool is_alive = false;
  bool has_run = false;         // A run of the queue is still in its session.
  bool task_has_moved = false;  // A person has changed or deleted the task that waits with it.
  bool is_paused = false;
  bool resumes_own_sessions = false;
  Seconds input_wait{};
  Seconds resume_buffer{};
};

// Unset when only an event can change anything.
std::optional<Due> next_step(const Terminal& terminal, const Circumstances& around);

// Whether a terminal for this task has to begin with its prompt or its reply.
bool has_unsent_text(const Task& task);
Takeover takeover_of(const Task& task);
// The work is the person's from here on.
void hand_off(Task& task, WallTime now);

}  // namespace cmdq
