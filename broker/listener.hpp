#pragma once

#include <vector>

#include "core/os/files.hpp"

namespace cmdq::broker {

// The broker's end of the socket; core/os/socket.hpp has the protocol.
class Listener {
 public:
  explicit Listener(const os::Path& socket);

  std::vector<int> fds() const;
  // Accepts pending connections and reads their messages. Returns true if the broker should
  // reconcile.
  bool answer();
  // Answers new watchers, and tells the others if the store has changed.
  void after_pass(bool changed);

 private:
  enum class Role : std::uint8_t { caller, new_watcher, watcher };
  struct Connection {
    os::Fd socket;
    Role role = Role::caller;
  };

  os::Fd socket_;
  std::vector<Connection> connections_;
};

}  // namespace cmdq::broker
