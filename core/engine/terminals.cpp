#include "core/engine/terminals.hpp"

#include <algorithm>

#include "core/os/platform.hpp"

namespace cmdq::engine {
namespace {

constexpr Seconds together{10};

bool has_task_moved(store::Store& store, const Terminal& terminal) {
  if (!terminal.has_task_waiting) {
    return false;
  }
  const auto task = task_of(store, terminal);
  return !task || task->status != Status::waiting_limit;
}

}  // namespace

bool is_alive(const Terminal& terminal) {
  return terminal.has_process() && os::process_birth(terminal.pid) == terminal.pid_birth;
}

std::optional<Task> task_of(store::Store& store, const Terminal& terminal) {
  auto task = terminal.task ? store.find_task(*terminal.task) : std::nullopt;
  return task && task->conversation.id == terminal.conversation.id ? task : std::nullopt;
}

std::vector<TerminalStep> due_terminal_steps(store::Store& store,
                                             const config::Settings& settings) {
  std::vector<TerminalStep> steps;
  for (Terminal& terminal : store.terminals()) {
    const Switches switches = store.switches();
    const Circumstances around{
        .is_alive = is_alive(terminal),
        .has_run = std::ranges::count(store.active_runs(), terminal.conversation.id,
                                      &Run::conversation) > 0,
        .task_has_moved = has_task_moved(store, terminal),
        .is_paused = switches.paused || switches.stopped,
        .resumes_own_sessions = settings.resume_my_sessions,
        .input_wait = Seconds(settings.input_wait_secs),
        .resume_buffer = Seconds(settings.resume_buffer_secs)};
    if (const auto due = next_step(terminal, around)) {
      steps.push_back({.terminal = std::move(terminal), .due = *due});
    }
  }
  std::ranges::stable_sort(steps, std::greater(),
                           [](const TerminalStep& step) { return step.due.at; });
  std::optional<WallTime> latest;
  for (auto& [terminal, due] : steps) {
    if (due.step == Step::reopen || due.step == Step::nudge) {
      due.at = latest && *latest <= due.at + together ? *latest : due.at;
      latest = due.at;
    }
  }
  return steps;
}

}  // namespace cmdq::engine
