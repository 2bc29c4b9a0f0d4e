
#include "cli/commands/commands.hpp"
#include "cli/inbox/attending.hpp"
#include "cli/terminal.hpp"
#include "core/modes/modes.hpp"
#include "core/os/process.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {

namespace {

void renew_modes(Context& context) {
  // First, so that a change in between leaves the copy stale.
  const std::string stamp = modes::stamp_of_settings(context.paths());
  const std::string copy = modes::encode(stamp, context.config().modes);
  os::write_all(STDOUT_FILENO, copy, "stdout");
  context.paths().create_state_directories();
  os::replace_file(context.paths().modes(), copy, os::Survive::crash);
}

}  // namespace

int hand_over_to_hook(std::vector<std::string> words) {
  os::become(os::sibling_program("cmdq-hook"), std::move(words));
  return exit_ok;  // Even with its program missing, a hook must not disturb Claude.
}

int hook_command(Context& context, Arguments& arguments) {
  std::string name;
  std::optional<std::string> deadline;
  bool was_mid_turn = false;
  arguments.required("NAME", name, "event, statusline, attend, modes or permit");
  arguments.optional("--deadline-secs", "N", deadline, "How long a card waits; by default 3570");
  arguments.flag("--mid-turn", was_mid_turn, "The session was in a turn already");
  try {
    arguments.parse();
    if (name == "modes") {
      renew_modes(context);
      return exit_ok;
    }
    if (name == "attend" || name == "permit") {
      constexpr std::size_t max_payload_bytes = std::size_t{16} << 20U;
      constexpr int before_the_clients_timeout = 3570;
      const Seconds patience(
          text::parse_number<int>(deadline.value_or("")).value_or(before_the_clients_timeout));
      const std::string payload = os::read_up_to(STDIN_FILENO, max_payload_bytes);
      print_data(name == "permit" ? attend_run(context, payload)
                                  : attend_session(context, payload, patience, was_mid_turn));
      return exit_ok;
    }
  } catch (const std::exception& error) {
    note(error.what());
    return exit_ok;  // With no answer, the client decides by itself.
  }
  // Not exit code 2, which the client would take as an order to block something.
  throw Refusal(message("no_such_hook", "there is no hook \"{}\". See `cmdq hook --help`.", name));
}

}  // namespace cmdq::cli
