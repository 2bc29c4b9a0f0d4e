#include "core/agents/verdict.hpp"

#include "core/agents/client.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents {

std::string brief(const std::string& message) {
  return text::fit(text::one_line(message), 500);
}

outcome::Held held(HoldKind kind, std::string reason, std::string advice) {
  return {Obstacle{.kind = kind, .reason = std::move(reason), .advice = std::move(advice)}};
}

outcome::Held client_unusable(Agent agent, const std::string& cause) {
  return held(HoldKind::setup, cause, how_to_install(agent) + "; then run `cmdq probe`.");
}

outcome::Held billing_hold(const std::string& message) {
  return held(HoldKind::billing, message, "Check the account's billing, then run `cmdq probe`.");
}

outcome::Held outage_hold(const std::string& message) {
  return held(HoldKind::outage, "the service is out of reach: " + message,
              "cmdq keeps trying. Check the network; `cmdq probe` tries now.");
}

Outcome judge_without_result(Agent agent, const Exit& exit, bool session_began) {
  if (!exit.code) {
    return outcome::Interrupted{.reason = "its run died without a verdict", .abruptly = true};
  }
  const int code = *exit.code;
  if (code > 128) {
    return outcome::Interrupted{
        .reason = "the client was ended by signal " + std::to_string(code - 128), .abruptly = true};
  }
  const std::string message = brief(exit.error_output);
  const std::string summary = "the client exited with code " + std::to_string(code) +
                              " and no verdict" + (message.empty() ? "" : ": " + message);
  if (session_began) {
    return outcome::Interrupted{.reason = summary, .abruptly = true};
  }
  if (code == os::exit_not_executable || code == os::exit_not_found) {
    return client_unusable(agent, message.empty() ? summary : message);
  }
  return outcome::Failed{.reason = summary, .unexplained = true};
}

}  // namespace cmdq::agents
