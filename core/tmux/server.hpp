#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/os/paths.hpp"
#include "core/os/process.hpp"

namespace cmdq::tmux {

// cmdq's own tmux server, which is there while it has a session. Sessions are named, and no pane is
// ever addressed by its id: a restarted server gives those out again.
class Server {
 public:
  // Throws std::runtime_error if tmux is not installed.
  Server(os::Paths paths, const std::string& search_path);

  // The command gets no variable but its own and tmux's. Returns its process id.
  pid_t start(const std::string& session, const os::Command& program) const;
  std::optional<pid_t> process_of(const std::string& session) const;
  void remove(const std::string& session) const;
  // tmux can miss that a pane's process has ended, until another child of its own does.
  void collect_ended() const;

  // For the status bar.
  void label(const std::string& session, const std::string& name, const std::string& project) const;
  // Empty if there is no such session. One whose process failed stays until it is removed.
  std::string screen(const std::string& session) const;
  // Someone is attached, in a window that has the focus as far as tmux knows.
  bool is_watched(const std::string& session) const;
  std::string describe_clients(const std::string& session) const;

  // Takes over this process's terminal until the person leaves or the session ends.
  void attach(const std::string& session) const;
  // As a paste, with no Enter.
  void paste(const std::string& session, const std::string& text) const;
  void press_escape(const std::string& session) const;
  // To the clipboard of the person's terminal, if that allows it.
  void copy(const std::string& text) const;

 private:
  os::Command command(const std::vector<std::string>& words) const;
  os::Finished run(const std::vector<std::string>& words, std::string_view input = {}) const;

  os::Paths paths_;
  os::Path program_;
};

// Shows a pane of the person's own tmux server. From outside that, it returns when they leave.
// False if the pane does not have that process: every server gives out the same ids.
bool show_own_pane(const os::Path& program, const std::string& pane, pid_t process);

}  // namespace cmdq::tmux
