#include "cli/broker_link.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include <csignal>
#include <stdexcept>

#include "cli/client.hpp"
#include "core/os/lock.hpp"
#include "core/os/process.hpp"
#include "core/os/socket.hpp"

namespace cmdq::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto patience = 20s;

pid_t spawn_broker(const os::Paths& paths) {
  os::Environment environment = environment_for_broker();
  if (os::env("CMDQ_HOME")) {
    environment["CMDQ_HOME"] = paths.state_dir;  // It may have been relative.
  }
  const os::Fd nothing = os::open_file("/dev/null", O_RDONLY);
  const os::Fd log = os::open_file(paths.broker_log(), O_WRONLY | O_CREAT | O_APPEND);
  return os::spawn({.argv = {os::sibling_program("cmdq-keeper"), "broker"},
                    .environment = std::move(environment),
                    .fds = {nothing.get(), log.get(), log.get()}});
}

}  // namespace

std::optional<pid_t> broker_pid(const os::Paths& paths) {
  return os::lock_holder(paths.broker_lock());
}

os::Fd reach_broker(const os::Paths& paths) {
  os::Fd socket;
  const auto connected = [&] { return static_cast<bool>(socket = os::connect_to(paths.socket())); };
  if (connected()) {
    return socket;
  }
  const os::Fd turn = os::lock_file(paths.start_lock());
  // A broker that holds its lock and does not answer is on its way in or out.
  if (!os::poll_until(patience, [&] { return connected() || !broker_pid(paths); })) {
    throw std::runtime_error("the broker does not answer. Run `cmdq restart`.");
  }
  if (!socket) {
    const pid_t keeper = spawn_broker(paths);
    bool keeper_left = false;
    os::poll_until(patience, [&] {
      keeper_left = keeper_left || ::waitpid(keeper, nullptr, WNOHANG) != 0;
      return connected() || (keeper_left && !broker_pid(paths));
    });
  }
  if (!socket) {
    throw std::runtime_error("the broker did not start. `cmdq logs broker` says why.");
  }
  return socket;
}

os::Fd watch_broker(const os::Paths& paths) {
  os::Fd socket = reach_broker(paths);
  os::send_bytes(socket.get(), os::watch_request);
  if (os::wait_for_any({socket.get()}, 3 * patience).empty()) {
    throw std::runtime_error("the broker does not answer. Run `cmdq restart`.");
  }
  return os::receive(socket.get()) ? std::move(socket) : os::Fd();
}

void dismiss_broker(const os::Paths& paths) {
  const auto pid = broker_pid(paths);
  if (!pid) {
    return;
  }
  for (const int signal : {SIGTERM, SIGKILL}) {
    // The id is 0 for a broker in another container, and to kill() that means our own group.
    if (*pid > 0 && ::kill(*pid, signal) != 0 && errno != ESRCH) {
      os::fail("signal", "the broker");
    }
    if (os::poll_until(5s, [&] { return broker_pid(paths) != pid; })) {
      return;
    }
  }
  throw std::runtime_error("the broker (process " + std::to_string(*pid) + ") does not leave.");
}

}  // namespace cmdq::cli
