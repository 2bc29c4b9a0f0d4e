#include <fcntl.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "broker/listener.hpp"
#include "broker/log.hpp"
#include "broker/reconciler.hpp"
#include "core/os/environment_offer.hpp"
#include "core/os/host.hpp"
#include "core/os/lock.hpp"
#include "core/os/own_program.hpp"
#include "core/os/process.hpp"
#include "core/store/schema.hpp"

namespace cmdq::broker {
namespace {

constexpr Seconds pause_after_error{5};

class Broker {
 public:
  explicit Broker(const os::Paths& paths) : reconciler_(paths), listener_(paths.socket()) {}

  void serve() {
    while (true) {
      if (program_.is_replaced()) {
        log("another cmdq has been installed, and its broker takes over");
        os::become(program_.file(), {program_.file()});
      }
      const PassResult result = try_pass();
      if (result.finished) {
        return;
      }
      listener_.after_pass(result.changed);
      start_web_if_enabled();
      if (!sleep_until_needed(result.look_again_in)) {
        return;
      }
    }
  }

 private:
  // Once, or whenever the setting is turned on. If one is running already, the new one leaves.
  void start_web_if_enabled() {
    const bool is_enabled = reconciler_.settings().web_enabled;
    if (std::exchange(was_web_enabled_, is_enabled) || !is_enabled) {
      return;
    }
    try {
      const os::Fd nothing = os::open_file("/dev/null", O_RDWR);
      os::spawn({.argv = {os::sibling_program("cmdq-web")},
                 .environment = os::current_environment(),
                 .fds = {nothing.get(), nothing.get(), STDERR_FILENO}});
    } catch (const std::exception& error) {
      log(std::string("the web server did not start: ") + error.what());
    }
  }

  // A full disk passes, so the broker waits it out. The keepers end the runs meanwhile.
  PassResult try_pass() {
    try {
      const PassResult result = reconciler_.pass();
      last_error_.clear();
      return result;
    } catch (const store::NewerStore& error) {
      log(error.what());
      return {.finished = true};  // The newer cmdq starts a broker of its own.
    } catch (const std::exception& error) {
      if (std::exchange(last_error_, error.what()) != error.what()) {
        log(last_error_);
      }
      return {.changed = true, .look_again_in = pause_after_error};
    }
  }

  // False if a signal says to leave. Runs outlive the broker, so leaving takes no preparation.
  bool sleep_until_needed(std::optional<Millis> timeout) {
    const auto began = os::awake_time();
    while (true) {
      const std::vector<int> run_fds = reconciler_.fds();
      std::vector<int> fds = listener_.fds();
      fds.insert(fds.end(), run_fds.begin(), run_fds.end());
      fds.push_back(signals_.get());
      const auto ready = os::wait_for_any(
          fds, timeout ? std::optional(*timeout - (os::awake_time() - began)) : std::nullopt);
      if (!ready.empty() && ready.back() == signals_.get()) {
        return false;
      }
      if (listener_.answer() || ready.empty() ||
          std::ranges::find_first_of(ready, run_fds) != ready.end()) {
        return true;
      }
    }
  }

  os::Fd signals_ = os::signal_pipe({SIGTERM, SIGINT, SIGHUP});
  os::OwnProgram program_{"cmdq-broker"};
  Reconciler reconciler_;
  Listener listener_;
  std::string last_error_;
  bool was_web_enabled_ = false;
};

void run() {
  const os::Paths paths = os::Paths::from_environment();
  paths.create_state_directories();
  os::claim_for_this_machine(paths);
  const os::Fd lock = os::try_lock_as_process(paths.broker_lock());
  if (!lock) {
    log("another broker is running already");
    return;
  }
  // A successor keeps the lock, or a command could start another broker, with no login, in between.
  ::fcntl(lock.get(), F_SETFD, 0);
  os::take_offered_environment(paths.environment_socket());
  copy_log_to(paths.broker_log());
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGCHLD, SIG_IGN);  // Keepers report through files, and need no reaping.
  Broker broker(paths);
  log("broker " + std::to_string(::getpid()) + " started");
  broker.serve();
  log("broker " + std::to_string(::getpid()) + " left");
}

}  // namespace
}  // namespace cmdq::broker

int main(int argc, char** /*argv*/) {
  if (argc > 1) {
    std::fputs("cmdq-broker takes no arguments, and cmdq starts it. See `cmdq --help`.\n", stderr);
    return 2;
  }
  try {
    cmdq::broker::run();
    return 0;
  } catch (const std::exception& error) {
    cmdq::broker::log(error.what());
    return 1;
  }
}
