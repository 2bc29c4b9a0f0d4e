#include "app/inbox/hook_events.hpp"
#include "cli/invocation.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {

int hook_command(Invocation& in) {
  constexpr std::size_t max_payload_bytes = std::size_t{16} << 20U;
  constexpr int before_the_clients_timeout = 3570;
  std::string name;
  std::optional<std::string> deadline;
  bool was_mid_turn = false;
  in.required("NAME", name, "event, statusline, attend, modes or permit");
  in.optional("--deadline-secs", "N", deadline, "How long a card waits; by default 3570");
  in.flag("--mid-turn", was_mid_turn, "The session was in a turn already");
  try {
    in.parse();
    if (name == "modes") {
      in.out.data(app::publish_modes(in.context()));
      return exit_ok;
    }
    if (name == "attend" || name == "permit") {
      const Seconds patience(
          text::parse_number<int>(deadline.value_or("")).value_or(before_the_clients_timeout));
      const std::string payload = os::read_up_to(STDIN_FILENO, max_payload_bytes);
      in.out.data(name == "permit"
                      ? app::handle_run_permission(in.context(), payload)
                      : app::handle_session_event(in.context(), payload, patience, was_mid_turn));
      return exit_ok;
    }
  } catch (const std::exception& error) {
    Printer::note(error.what());
    return exit_ok;  // With no answer, the client decides by itself.
  }
  // Not exit code 2, which the client would take as an order to block something.
  throw Refusal(message("no_such_hook", "there is no hook \"{}\". See `cmdq hook --help`.", name));
}

}  // namespace cmdq::cli
