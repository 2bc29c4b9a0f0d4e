#include "statusline/own_line.hpp"

#include <sys/wait.h>

#include <csignal>

#include "core/os/platform.hpp"
#include "core/os/process.hpp"

namespace cmdq::statusline {

std::string run_own_line(const std::string& command, std::string_view payload) {
  const os::Fd input = os::file_holding(payload);
  const os::Fd output = os::nameless_file();
  const os::Fd signals = os::signal_pipe({SIGCHLD, SIGTERM, SIGINT, SIGHUP});
  os::adopt_orphans();
  const pid_t shell = os::spawn({.argv = {"/bin/sh", "-c", command},
                                 .environment = os::current_environment(),
                                 .directory = ".",
                                 .fds = {input.get(), output.get(), STDERR_FILENO},
                                 .lifetime = os::Lifetime::in_foreground});
  while (os::read_up_to(signals.get(), 1).front() == SIGCHLD) {
    if (int status = 0; ::waitpid(shell, &status, WNOHANG) == shell) {
      return os::exit_code(status) == 0 ? os::read_back(output) : "";
    }
  }
  os::end_processes(os::own_descendants, std::chrono::milliseconds(100));
  return "";
}

}  // namespace cmdq::statusline
