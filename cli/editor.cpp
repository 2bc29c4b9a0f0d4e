#include "cli/editor.hpp"

#include "cli/terminal.hpp"
#include "core/os/process.hpp"

namespace cmdq::cli {

bool has_editor() {
  return os::env("VISUAL") || os::env("EDITOR") || can_ask();
}

int run_editor(const Context& context, const os::Path& file) {
  const std::string editor = os::env("VISUAL").value_or(os::env("EDITOR").value_or("vi"));
  // An editor is a shell command by convention, as in "code --wait". The path stays an argument.
  return os::wait_for_exit(
      os::spawn({.argv = {"/bin/sh", "-c", editor + " \"$1\"", "sh", file},
                 .environment = os::current_environment(),
                 .directory = ".",
                 .fds = {STDIN_FILENO, context.json ? STDERR_FILENO : STDOUT_FILENO, STDERR_FILENO},
                 .lifetime = os::Lifetime::in_foreground}));
}

}  // namespace cmdq::cli
