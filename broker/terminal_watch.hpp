#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/config/settings.hpp"
#include "core/store/store.hpp"

namespace cmdq::broker {

// Notices when something is due for a terminal, and has `cmdq term tend` do it. That talks to tmux
// and waits for clients to leave, neither of which may hold up the queue.
class TerminalWatch {
 public:
  // Returns when to look again; unset if only an event can change anything.
  std::optional<Millis> tend(store::Store& store, const config::Settings& settings, Now now);
  // One of these becomes ready when a terminal's process or the tending ends.
  std::vector<int> fds() const;

 private:
  // False if one of them cannot be watched.
  bool watch_processes(const std::vector<Terminal>& terminals);
  void start_tending();

  std::map<pid_t, os::Fd> exits_;
  os::Fd tending_;
  int tries_in_a_row_ = 0;
  AwakeTime next_try_{};
};

}  // namespace cmdq::broker
