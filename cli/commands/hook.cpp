#include <stdexcept>

#include "cli/commands/commands.hpp"
#include "cli/terminal.hpp"
#include "core/agents/claude/permit.hpp"
#include "core/os/process.hpp"

namespace cmdq::cli {

int hand_over_to_hook(std::vector<std::string> words) {
  os::become(os::sibling_program("cmdq-hook"), std::move(words));
  return exit_ok;  // Even with its program missing, a hook must not disturb Claude.
}

int hook_command(Context& /*context*/, Arguments& arguments) {
  namespace claude = agents::claude;
  constexpr std::size_t max_payload_bytes = std::size_t{16} << 20U;
  std::string name;
  arguments.required("NAME", name, "event, statusline or permit");
  arguments.parse();
  if (name != "permit") {
    // Not exit code 2, which the client would take as an order to block something.
    throw std::runtime_error("there is no hook \"" + name + "\". See `cmdq hook --help`.");
  }
  print_data(claude::answer_permission_request(os::read_up_to(STDIN_FILENO, max_payload_bytes),
                                               os::env(claude::rules_variable).value_or("")));
  return exit_ok;
}

}  // namespace cmdq::cli
