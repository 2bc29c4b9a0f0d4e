#include "broker/terminal_watch.hpp"

#include <fcntl.h>

#include "core/engine/terminals.hpp"
#include "core/os/platform.hpp"
#include "core/os/process.hpp"

namespace cmdq::broker {

std::optional<Millis> TerminalWatch::tend(store::Store& store, const config::Settings& settings,
                                          Now now) {
  if (tending_ && os::is_ready(tending_.get())) {
    tending_ = os::Fd();
  }
  // First, so that a process that ends during this pass is not missed.
  std::optional<Millis> wait;
  if (!watch_processes(store.terminals())) {
    wait = session_check_step;
  }
  bool is_due = false;
  for (const engine::TerminalStep& step : engine::due_terminal_steps(store, settings)) {
    if (step.due.at <= now.wall) {
      is_due = true;
    } else {
      wait = sooner(wait, std::min<Millis>(step.due.at - now.wall, wall_clock_step));
    }
  }
  if (!is_due) {
    tries_in_a_row_ = 0;
    next_try_ = {};
  } else if (!tending_ && now.awake < next_try_) {
    wait = sooner(wait, next_try_ - now.awake);
  } else if (!tending_) {
    // A step that keeps failing, as on a full disk, must not spin.
    constexpr int quick_tries = 3;
    if (++tries_in_a_row_ >= quick_tries) {
      next_try_ = now.awake + std::min(backoff(tries_in_a_row_ - quick_tries), wall_clock_step);
    }
    start_tending();
  }
  return wait;
}

std::vector<int> TerminalWatch::fds() const {
  std::vector<int> fds;
  fds.reserve(exits_.size() + 1);
  for (const auto& [process, exit] : exits_) {
    fds.push_back(exit.get());
  }
  if (tending_) {
    fds.push_back(tending_.get());
  }
  return fds;
}

bool TerminalWatch::watch_processes(const std::vector<Terminal>& terminals) {
  std::map<pid_t, os::Fd> known = std::exchange(exits_, {});
  bool all_watched = true;
  for (const Terminal& terminal : terminals) {
    if (!engine::is_alive(terminal)) {
      continue;
    }
    os::Fd exit = known.contains(terminal.pid) ? std::move(known.at(terminal.pid))
                                               : os::watch_for_exit(terminal.pid);
    if (exit) {
      exits_.emplace(terminal.pid, std::move(exit));
    } else {
      all_watched = false;
    }
  }
  return all_watched;
}

void TerminalWatch::start_tending() {
  const os::Fd nothing = os::open_file("/dev/null", O_RDWR);
  os::Pipe alive = os::make_pipe();
  os::spawn({.argv = {os::sibling_program("cmdq"), "term", "tend"},
             .environment = os::current_environment(),
             .fds = {nothing.get(), nothing.get(), STDERR_FILENO, alive.write_end.get()}});
  tending_ = std::move(alive.read_end);
}

}  // namespace cmdq::broker
