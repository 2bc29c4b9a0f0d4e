#include "app/queue/broker_link.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include <csignal>

#include "core/agents/login.hpp"
#include "core/language/refusal.hpp"
#include "core/os/environment_offer.hpp"
#include "core/os/lock.hpp"
#include "core/os/socket.hpp"

namespace cmdq::app {
namespace {

using namespace std::chrono_literals;

constexpr auto patience = 20s;
Refusal no_answer() {
  return Refusal(message("broker_silent", "the broker does not answer. Run `cmdq restart`."));
}

os::Environment environment_to_start_with(const Context& context) {
  const os::Paths& paths = context.paths();
  os::Environment environment = context.caller.environment_for_runs();
  environment.erase(agents::started_variable);
  if (context.caller.variable("CMDQ_HOME")) {
    environment["CMDQ_HOME"] = paths.state_dir;  // It may have been relative.
  }
  return environment;
}

os::Fd start_under_keeper(const Context& context, Occasion occasion) {
  const os::Paths& paths = context.paths();
  os::Environment environment = environment_to_start_with(context);
  if (occasion != Occasion::restart) {
    environment[agents::started_variable] =
        occasion == Occasion::start ? agents::started_by_start : agents::started_in_passing;
  }
  const os::Fd nothing = os::open_file("/dev/null", O_RDONLY);
  const os::Fd log = os::open_file(paths.broker_log(), O_WRONLY | O_CREAT | O_APPEND);
  const pid_t keeper = os::spawn({.argv = {os::sibling_program("cmdq-keeper"), "broker"},
                                  .environment = std::move(environment),
                                  .fds = {nothing.get(), log.get(), log.get()}});
  os::Fd socket;
  bool keeper_left = false;
  os::poll_until(patience, [&] {
    keeper_left = keeper_left || ::waitpid(keeper, nullptr, WNOHANG) != 0;
    socket = os::connect_to(paths.socket());
    return socket || (keeper_left && !broker_pid(paths));
  });
  return socket;
}

// The connection is not open if the broker did not come up.
os::Fd start_broker(const Context& context, Occasion occasion) {
  const os::Paths& paths = context.paths();
  if (const os::Service service = broker_service(paths);
      context.caller.variable("HOME") && os::is_installed(service)) {
    const os::EnvironmentOffer offer(paths.environment_socket(),
                                     environment_to_start_with(context));
    // Where no service manager runs, as in a container, the queue must work all the same.
    if (const auto failure = os::start_service(service); !failure) {
      os::Fd socket;
      os::poll_until(patience, [&] {
        offer.serve();
        socket = os::connect_to(paths.socket());
        return static_cast<bool>(socket);
      });
      return socket;
    }
  }
  return start_under_keeper(context, occasion);
}

// Asks to watch, and waits for the next pass. False if the broker hung up instead.
bool is_answered(const os::Fd& socket) {
  os::send_bytes(socket.get(), os::watch_request);
  if (os::wait_for_any({socket.get()}, 3 * patience).empty()) {
    throw no_answer();
  }
  return os::receive(socket.get()).has_value();
}

}  // namespace

std::optional<pid_t> broker_pid(const os::Paths& paths) {
  return os::lock_holder(paths.broker_lock());
}

os::Service broker_service(const os::Paths& paths) {
  return {.name = "cmdq",
          .program = os::sibling_program("cmdq-broker"),
          .environment_file = paths.config_dir / "env",
          .log = paths.broker_log()};
}

os::Fd reach_broker(const Context& context, Occasion occasion) {
  const os::Paths& paths = context.paths();
  os::Fd socket;
  const auto connected = [&] { return static_cast<bool>(socket = os::connect_to(paths.socket())); };
  if (connected()) {
    return socket;
  }
  const os::Fd turn = os::lock_file(paths.start_lock());
  // A broker that holds its lock and does not answer is on its way in or out.
  if (!os::poll_until(patience, [&] { return connected() || !broker_pid(paths); })) {
    throw no_answer();
  }
  if (!socket) {
    socket = start_broker(context, occasion);
  }
  if (!socket) {
    throw Refusal(
        message("broker_did_not_start", "the broker did not start. `cmdq logs broker` says why."));
  }
  return socket;
}

os::Fd watch_broker(const Context& context, Occasion occasion) {
  const os::Paths& paths = context.paths();
  os::Fd socket = reach_broker(context, occasion);
  if (is_answered(socket)) {
    return socket;
  }
  // A hang-up does not say whether the broker has left. One that hands over to an upgrade closes
  // its connections and its socket one by one, so it can hang up on a new connection too. But it
  // keeps its lock throughout.
  const bool is_settled = os::poll_until(patience, [&] {
    socket = os::connect_to(paths.socket());
    if (socket && !is_answered(socket)) {
      socket = os::Fd();
    }
    return socket || !broker_pid(paths);
  });
  if (!is_settled) {
    throw no_answer();
  }
  return socket;
}

bool await_pass(const os::Paths& paths, Millis at_most) {
  const os::Fd socket = os::connect_to(paths.socket());
  return socket && os::send_bytes(socket.get(), os::watch_request) &&
         !os::wait_for_any({socket.get()}, at_most).empty();
}

bool does_broker_stay(const Context& context) {
  const os::Paths& paths = context.paths();
  return broker_pid(paths) && is_answered(reach_broker(context));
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
  throw Refusal(message("broker_stays", "the broker (process {}) does not leave.", *pid));
}

}  // namespace cmdq::app
