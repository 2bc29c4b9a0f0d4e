#pragma once

#include <optional>
#include <string>

#include "core/queue/run.hpp"

// The verdicts that are the same for every client.
namespace cmdq::agents {

// How the process ended.
struct Exit {
  std::optional<int> code;  // Unset if its keeper died first, as in a power cut.
  std::string error_output;
};

// A client's message, fit to be a reason.
std::string brief(const std::string& message);

outcome::Held held(HoldKind kind, std::string reason, std::string advice);
outcome::Held client_unusable(Agent agent, const std::string& cause);
outcome::Held billing_hold(const std::string& message);
outcome::Held outage_hold(const std::string& message);

Outcome judge_without_result(Agent agent, const Exit& exit, bool session_began);

}  // namespace cmdq::agents
