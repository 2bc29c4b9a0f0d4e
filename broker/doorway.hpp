#pragma once

#include <vector>

#include "core/os/files.hpp"

namespace cmdq::broker {

// The broker's end of the socket; core/os/socket.hpp has the protocol.
class Doorway {
 public:
  explicit Doorway(const os::Path& socket);

  std::vector<int> fds() const;
  // Takes in what has arrived. True if that calls for a pass.
  bool answer();
  // Answers new watchers, and tells the others if the store has changed.
  void after_pass(bool changed);

 private:
  enum class Role : std::uint8_t { caller, new_watcher, watcher };
  struct Connection {
    os::Fd socket;
    Role role = Role::caller;
  };

  os::Fd listener_;
  std::vector<Connection> connections_;
};

}  // namespace cmdq::broker
