#pragma once

#include "core/agents/adapter.hpp"

namespace cmdq::agents::codex {

constexpr std::array<std::string_view, 7> efforts{"none", "minimal", "low", "medium",
                                                  "high", "xhigh",   "max"};

Invocation start_task(const Task& task, const Message& message, const Setup& setup);
Invocation ask_for_usage(const Setup& setup);
// Prints the kind of login that a run would have, and exits 0 if there is one.
os::Command ask_for_login(const Setup& setup);

// Each has the client billed by the token, and the first silently wins over a subscription.
std::vector<std::string> billing_variables();

}  // namespace cmdq::agents::codex
