#include "core/os/secret_holder.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <map>
#include <random>
#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/os/lock.hpp"
#include "core/os/socket.hpp"
#include "core/os/variable_list.hpp"

// A request is a verb, a project and a body, of which the first two end in a zero byte. The caller
// then shuts its half of the connection and reads the answer to its end. The process may outlive an
// upgrade, so this must stay compatible.
namespace cmdq::os {
namespace {

constexpr std::size_t max_message_bytes = std::size_t{8} << 20U;
constexpr std::size_t deposits_per_project = 1024;
constexpr std::chrono::seconds between_looks_at_the_queue{60};

Path socket_in(const Paths& paths) {
  return paths.state_dir / "secrets.sock";
}

// Neither side may hang the other.
void make_impatient(int socket) {
  ::fcntl(socket, F_SETFL, ::fcntl(socket, F_GETFL) & ~O_NONBLOCK);
  const timeval patience{.tv_sec = 5, .tv_usec = 0};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    ::setsockopt(socket, SOL_SOCKET, option, &patience, sizeof patience);
  }
}

void send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0) {
      fail("reach", "the holder of the run.pass_env values");
    }
    bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
}

std::string request(const Fd& socket, const std::string& verb, const std::string& project,
                    const std::string& body) {
  make_impatient(socket.get());
  send_all(socket.get(), verb + '\0' + project + '\0' + body);
  ::shutdown(socket.get(), SHUT_WR);
  return read_up_to(socket.get(), max_message_bytes);
}

Fd connect_or_start(const Paths& paths) {
  if (Fd socket = connect_to(socket_in(paths))) {
    return socket;
  }
  paths.create_state_directories();
  const Fd turn = lock_file(paths.state_dir / "secrets.lock");
  if (Fd socket = connect_to(socket_in(paths))) {
    return socket;
  }
  const Fd listener = listen_on(socket_in(paths));
  const Fd nothing = open_file("/dev/null", O_WRONLY);
  spawn({.argv = {sibling_program("cmdq-keeper"), "secrets", paths.state_dir},
         .fds = {listener.get(), nothing.get(), nothing.get()}});
  return connect_to(socket_in(paths));
}

class Holder {
 public:
  // False once it has been told to leave.
  bool serve(const Fd& caller) {
    make_impatient(caller.get());
    const std::string message = read_up_to(caller.get(), max_message_bytes);
    const std::size_t verb_end = message.find('\0');
    const std::size_t project_end = message.find('\0', verb_end + 1);
    if (project_end == std::string::npos) {
      return true;
    }
    const std::string verb = message.substr(0, verb_end);
    auto& deposits = projects_[message.substr(verb_end + 1, project_end - verb_end - 1)];
    const std::string body = message.substr(project_end + 1);
    if (verb == "deposit") {
      send_all(caller.get(), deposit(deposits, from_variable_list(body)));
    } else if (verb == "fetch") {
      send_all(caller.get(), to_variable_list(fetch(deposits, body)));
    }
    return verb != "forget";
  }

 private:
  struct Deposit {
    std::string receipt;
    Environment values;
  };
  using Deposits = std::deque<Deposit>;  // The newest first.

  static std::string deposit(Deposits& deposits, Environment values) {
    std::random_device random;
    std::string receipt = std::to_string(random()) + '-' + std::to_string(random());
    if (const auto same = std::ranges::find(deposits, values, &Deposit::values);
        same != deposits.end()) {
      receipt = same->receipt;
      deposits.erase(same);
    }
    deposits.push_front({.receipt = receipt, .values = std::move(values)});
    deposits.resize(std::min(deposits.size(), deposits_per_project));
    return receipt;
  }

  static Environment fetch(const Deposits& deposits, const std::string& receipt) {
    if (const auto own = std::ranges::find(deposits, receipt, &Deposit::receipt);
        own != deposits.end()) {
      return own->values;
    }
    Environment newest;
    for (const Deposit& each : deposits) {
      newest.insert(each.values.begin(), each.values.end());
    }
    return newest;
  }

  std::map<std::string, Deposits> projects_;
};

}  // namespace

std::string deposit_secrets(const Paths& paths, const std::string& project,
                            const Environment& values) {
  std::string receipt =
      request(connect_or_start(paths), "deposit", project, to_variable_list(values));
  if (receipt.empty()) {
    throw Refusal(
        message("secret_holder_left", "the holder of the run.pass_env values left. Try again."));
  }
  return receipt;
}

Environment fetch_secrets(const Paths& paths, const std::string& project,
                          const std::string& receipt) {
  try {
    const Fd socket = connect_to(socket_in(paths));
    return socket ? from_variable_list(request(socket, "fetch", project, receipt)) : Environment();
  } catch (const std::system_error&) {
    return {};  // They count as lost until it answers, and no other task is held up.
  }
}

void forget_secrets(const Paths& paths) {
  if (const Fd socket = connect_to(socket_in(paths))) {
    request(socket, "forget", "", "");
  }
}

void hold_secrets(const Paths& paths) {
  const rlimit no_core_file{};
  ::setrlimit(RLIMIT_CORE, &no_core_file);
  Holder holder;
  // Once the queue's directory has been deleted, nobody can ask for anything.
  for (std::error_code gone; std::filesystem::exists(socket_in(paths), gone);) {
    wait_for_any({STDIN_FILENO}, between_looks_at_the_queue);
    try {
      if (const Fd caller = accept_from(STDIN_FILENO); caller && !holder.serve(caller)) {
        ::close(STDIN_FILENO);  // Before the caller hears of it, so that it finds nobody there.
        return;
      }
    } catch (const std::system_error&) {
      continue;  // That caller has gone, or never finished its request.
    }
  }
}

}  // namespace cmdq::os
