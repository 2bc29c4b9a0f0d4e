#include "core/os/socket.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <array>
#include <mutex>

namespace cmdq::os {
namespace {

Fd new_socket() {
  Fd socket(::socket(AF_UNIX, SOCK_STREAM, 0));
  if (!socket) {
    fail("create", "a socket");
  }
  ::fcntl(socket.get(), F_SETFD, FD_CLOEXEC);
  return socket;
}

// Calls bind or connect. An address holds about 100 bytes, so a longer path is reached from
// inside its directory.
bool call_with_address(decltype(::connect) call, int socket, const Path& path) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  const auto call_with = [&](const std::string& name) {
    name.copy(address.sun_path, sizeof address.sun_path - 1);
    return call(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  };
  if (path.native().size() < sizeof address.sun_path) {
    return call_with(path);
  }
  static std::mutex working_directory;  // All threads share it.
  const std::scoped_lock turn(working_directory);
  const Fd previous = open_file(".", O_RDONLY);
  const bool done = ::chdir(path.parent_path().c_str()) == 0 && call_with(path.filename());
  if (::fchdir(previous.get()) != 0) {
    fail("return to", "the working directory");
  }
  return done;
}

}  // namespace

Fd listen_on(const Path& path) {
  std::filesystem::remove(path);
  Fd socket = new_socket();
  if (!call_with_address(::bind, socket.get(), path) || ::chmod(path.c_str(), 0600) != 0 ||
      ::listen(socket.get(), SOMAXCONN) != 0) {
    fail("listen on", path);
  }
  set_nonblocking(socket.get());
  return socket;
}

Fd accept_from(int listener) {
  Fd connection(::accept(listener, nullptr, nullptr));
  if (connection) {
    // When the broker execs its successor, the other side must see it hang up.
    ::fcntl(connection.get(), F_SETFD, FD_CLOEXEC);
  } else if (errno != EAGAIN && errno != ECONNABORTED) {
    fail("accept", "a connection");
  }
  return connection;
}

Fd connect_to(const Path& path) {
  Fd socket = new_socket();
  if (call_with_address(::connect, socket.get(), path)) {
    return socket;
  }
  if (errno != ENOENT && errno != ECONNREFUSED) {
    fail("connect to", path);
  }
  return {};
}

void ring(const Path& path) {
  const Fd socket = new_socket();
  set_nonblocking(socket.get());
  call_with_address(::connect, socket.get(), path);
}

bool send_bytes(int socket, std::string_view bytes) {
  return ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT) >= 0 ||
         errno == EAGAIN;
}

std::optional<std::string> receive(int socket) {
  std::array<char, 4096> bytes{};
  const ssize_t got = ::recv(socket, bytes.data(), bytes.size(), MSG_DONTWAIT);
  if (got > 0) {
    return std::string(bytes.data(), static_cast<std::size_t>(got));
  }
  return got < 0 && errno == EAGAIN ? std::optional(std::string()) : std::nullopt;
}

}  // namespace cmdq::os
