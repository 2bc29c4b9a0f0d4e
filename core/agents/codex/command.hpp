#pragma once

#include "core/agents/adapter.hpp"

namespace cmdq::agents::codex {

constexpr std::array<std::string_view, 7> efforts{"none", "minimal", "low", "medium",
                                                  "high", "xhigh",   "max"};

Invocation start_task(const Task& task, const RunInput& input, const Setup& setup);
Invocation ask_for_usage(const Setup& setup);

}  // namespace cmdq::agents::codex
