#include "core/os/environment_offer.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "core/os/socket.hpp"
#include "core/os/variable_list.hpp"

namespace cmdq::os {

EnvironmentOffer::EnvironmentOffer(Path socket, const Environment& environment)
    : socket_(std::move(socket)),
      listener_(listen_on(socket_)),
      entries_(to_variable_list(environment)) {}

EnvironmentOffer::~EnvironmentOffer() {
  ::unlink(socket_.c_str());
}

void EnvironmentOffer::serve() const {
  if (const Fd taker = accept_from(listener_.get())) {
    // It is sent at one go, and on macOS a socket holds just 8 kB unless told otherwise.
    const int room = static_cast<int>(2 * entries_.size()) + 65536;
    ::setsockopt(taker.get(), SOL_SOCKET, SO_SNDBUF, &room, sizeof room);
    send_bytes(taker.get(), entries_);
  }
}

void take_offered_environment(const Path& socket) {
  const Fd offer = connect_to(socket);
  std::string entries;
  // The command may have been suspended, and the broker must come up all the same.
  while (offer && !wait_for_any({offer.get()}, std::chrono::seconds(5)).empty()) {
    const auto more = receive(offer.get());
    if (!more) {
      break;
    }
    entries += *more;
  }
  for (const auto& [name, value] : from_variable_list(entries)) {
    ::setenv(name.c_str(), value.c_str(), 0);
  }
}

}  // namespace cmdq::os
