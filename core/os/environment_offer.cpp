#include "core/os/environment_offer.hpp"

#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "core/os/socket.hpp"

namespace cmdq::os {

EnvironmentOffer::EnvironmentOffer(Path socket, const Environment& environment)
    : socket_(std::move(socket)), listener_(listen_on(socket_)) {
  for (const auto& [name, value] : environment) {
    entries_.append(name).append("=").append(value).push_back('\0');
  }
}

EnvironmentOffer::~EnvironmentOffer() {
  ::unlink(socket_.c_str());
}

void EnvironmentOffer::serve() const {
  if (const Fd taker = accept_from(listener_.get())) {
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
  for (std::size_t start = 0, end = 0; (end = entries.find('\0', start)) != std::string::npos;
       start = end + 1) {
    const std::string entry = entries.substr(start, end - start);
    const std::size_t equals = entry.find('=');
    ::setenv(entry.substr(0, equals).c_str(), entry.substr(equals + 1).c_str(), 0);
  }
}

}  // namespace cmdq::os
