#include "core/queue/terminal.hpp"

#include <utility>

namespace cmdq {
namespace {

// The client waits for a reset by itself up to about this far away.
constexpr std::chrono::hours longest_own_wait{24};
constexpr Seconds menu_delay{3};
// A line that was typed during the last turn enters the session just after it.
constexpr Seconds time_to_settle{2};
// The command that claimed the session starts the terminal, unless it has been killed.
constexpr Seconds commands_turn{3};

std::optional<Due> step_at_limit(const Terminal& terminal, WallTime resets_at,
                                 const Circumstances& around) {
  const bool is_closed = terminal.phase == Phase::waiting_limit;
  if (!is_closed && terminal.must_close && !terminal.is_adopted) {
    return Due{Step::close, terminal.limited_at + time_to_settle};
  }
  if (around.is_paused) {
    return std::nullopt;
  }
  return is_closed ? Due{Step::reopen, resets_at + around.resume_buffer}
                   : Due{Step::nudge, resets_at + std::max(clients_turn, around.resume_buffer)};
}

}  // namespace

std::string label(TerminalId id) {
  return 't' + std::to_string(number(id));
}

bool is_stuck(const Terminal& terminal, WallTime now) {
  return terminal.phase == Phase::starting && now >= terminal.since + usual_start;
}

void enter(Terminal& terminal, Phase phase, WallTime now) {
  if (phase == terminal.phase) {
    return;
  }
  terminal.owes_notice = phase == Phase::starting || phase == Phase::needs_input ||
                         (phase == Phase::idle && terminal.phase == Phase::working);
  terminal.phase = phase;
  terminal.since = now;
}

void meet_limit(Terminal& terminal, WallTime resets_at, WallTime now) {
  if (resets_at > terminal.continued_for && resets_at + same_reset > now) {
    terminal.resets_at = resets_at;
    terminal.must_close = resets_at > now + longest_own_wait;
    terminal.limited_at = now;
  }
}

void see_menu(Terminal& terminal, WallTime now) {
  if (terminal.resets_at && now <= terminal.limited_at + menu_delay) {
    terminal.must_close = true;
  }
}

void leave_limit(Terminal& terminal) {
  terminal.resets_at.reset();
  terminal.must_close = false;
}

void note_continuation(Terminal& terminal, WallTime now) {
  terminal.since = now;  // The person hears of it if no turn begins.
  terminal.owes_notice = true;
  terminal.continued_for = terminal.resets_at;
  leave_limit(terminal);
}

std::optional<Due> next_step(const Terminal& terminal, const Circumstances& around) {
  if (terminal.phase == Phase::opening) {
    return around.has_run ? std::nullopt
                          : std::optional(Due{Step::start, terminal.since + commands_turn});
  }
  if (terminal.phase == Phase::closing) {
    return Due{around.is_alive ? Step::close : Step::bury};
  }
  if ((terminal.is_adopted && (!around.resumes_own_sessions || !terminal.resets_at)) ||
      around.task_has_moved) {
    return Due{Step::forget};
  }
  if (terminal.has_process() && !around.is_alive) {
    return Due{Step::bury};
  }
  if (terminal.resets_at) {
    return step_at_limit(terminal, *terminal.resets_at, around);
  }
  if (terminal.owes_notice && around.input_wait > Seconds::zero()) {
    const Seconds lead = terminal.phase == Phase::starting ? usual_start : Seconds::zero();
    return Due{Step::notify, terminal.since + lead + around.input_wait};
  }
  return std::nullopt;
}

bool has_unsent_text(const Task& task) {
  return task.status != Status::done &&
         (!task.prompt_delivered || (task.follow_up && !is_finished(task.status)));
}

Takeover takeover_of(const Task& task) {
  if (has_unsent_text(task)) {
    return Takeover::with_its_text;
  }
  return task.status == Status::done || task.status == Status::cancelled
             ? Takeover::none
             : Takeover::unless_it_has_more;
}

void hand_off(Task& task, WallTime now) {
  conclude(task, Status::done, {}, now);
  task.handed_off = true;
  task.prompt_delivered = true;
  task.started_at = task.started_at.value_or(now);
  task.start_at.reset();
  task.follow_up.reset();
  task.denials.clear();
}

}  // namespace cmdq
