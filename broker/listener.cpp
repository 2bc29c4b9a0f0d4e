#include "broker/listener.hpp"

#include "core/os/socket.hpp"

namespace cmdq::broker {

Listener::Listener(const os::Path& socket) : socket_(os::listen_on(socket)) {}

std::vector<int> Listener::fds() const {
  std::vector<int> fds{socket_.get()};
  for (const Connection& connection : connections_) {
    fds.push_back(connection.socket.get());
  }
  return fds;
}

bool Listener::answer() {
  while (os::Fd socket = os::accept_from(socket_.get())) {
    connections_.push_back({.socket = std::move(socket)});
  }
  bool rang = false;
  for (Connection& connection : connections_) {
    const auto said = os::receive(connection.socket.get());
    if (said == os::watch_request) {
      connection.role = Role::new_watcher;
    } else if (said != "") {
      connection.socket = os::Fd();
    }
    rang = rang || said != "";
  }
  std::erase_if(connections_, [](const Connection& connection) { return !connection.socket; });
  return rang;
}

void Listener::after_pass(bool changed) {
  for (Connection& connection : connections_) {
    if (connection.role == Role::new_watcher || (changed && connection.role == Role::watcher)) {
      connection.role = Role::watcher;
      os::send_bytes(connection.socket.get(), ".");
    }
  }
}

}  // namespace cmdq::broker
