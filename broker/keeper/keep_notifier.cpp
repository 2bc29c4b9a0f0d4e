#include <sys/wait.h>

#include "broker/keeper/keeper.hpp"
#include "broker/log.hpp"
#include "core/os/platform.hpp"
#include "core/os/process.hpp"

namespace cmdq::keeper {

bool keep_notifier(const std::vector<std::string>& argv) {
  using namespace std::chrono_literals;
  os::adopt_orphans();
  const pid_t notifier = os::spawn({.argv = argv,
                                    .environment = os::current_environment(),
                                    .fds = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}});
  int status = 0;
  if (!os::poll_until(30s, [&] { return ::waitpid(notifier, &status, WNOHANG) == notifier; })) {
    os::end_processes(os::own_descendants, 1s);
    broker::log("a notifier was ended after 30 s: " + argv.front());
    return false;
  }
  if (status != 0) {
    broker::log("a notifier failed with status " + std::to_string(os::exit_code(status)) + ": " +
                argv.front());
  }
  return status == 0;
}

}  // namespace cmdq::keeper
