#include "core/agents/verdict.hpp"

#include "core/agents/client.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents {

std::string brief(const std::string& message) {
  return text::fit(text::one_line(message), 500);
}

outcome::Held held(HoldKind kind, Message reason, Message advice) {
  return {Obstacle{.kind = kind, .reason = std::move(reason), .advice = std::move(advice)}};
}

outcome::Held client_unusable(Agent agent, const Message& cause) {
  return held(HoldKind::setup, cause,
              message("install_then_probe", "{}; then run `cmdq probe`.", how_to_install(agent)));
}

outcome::Held billing_hold(const Message& said) {
  return held(HoldKind::billing, said,
              message("check_billing", "Check the account's billing, then run `cmdq probe`."));
}

outcome::Held outage_hold(const Message& said) {
  return held(
      HoldKind::outage, message("outage", "the service is out of reach: {}", said),
      message("check_network", "cmdq keeps trying. Check the network; `cmdq probe` tries now."));
}

outcome::Held login_hold(Agent agent, const Message& said, const Message& how_to_log_in,
                         bool api_billing) {
  const Message keys =
      api_billing
          ? Message()
          : message("keys_are_withheld",
                    "API keys are kept from runs unless {}.api_billing is set.", name_of(agent));
  return held(HoldKind::login, message("login_needed", "login needed: {}", said),
              joined({how_to_log_in, keys}, " "));
}

Message client_error(const std::string& words) {
  return words.empty() ? message("error_without_cause", "the client reported an error and no cause")
                       : message("client_error", "{}", brief(words));
}

outcome::Interrupted stopped_before_result() {
  return {message("stopped_before_result", "it was stopped before its result")};
}

Outcome judge_without_result(Agent agent, const Exit& exit, bool session_began) {
  if (!exit.code) {
    return outcome::Interrupted{.reason = message("run_died", "its run died without a verdict"),
                                .abruptly = true};
  }
  const int code = *exit.code;
  if (code > 128) {
    return outcome::Interrupted{
        .reason = message("ended_by_signal", "the client was ended by signal {}", code - 128),
        .abruptly = true};
  }
  const std::string said = brief(exit.error_output);
  Message summary = message("no_verdict", "the client exited with code {} and no verdict{}", code,
                            after_colon(said));
  if (session_began) {
    return outcome::Interrupted{.reason = summary, .abruptly = true};
  }
  if (code == os::exit_not_executable || code == os::exit_not_found) {
    return client_unusable(agent, said.empty() ? summary : client_error(said));
  }
  return outcome::Failed{.reason = summary, .unexplained = true};
}

}  // namespace cmdq::agents
