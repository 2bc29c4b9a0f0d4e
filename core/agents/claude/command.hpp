#pragma once

#include "core/agents/adapter.hpp"

namespace cmdq::agents::claude {

constexpr std::array<std::string_view, 5> efforts{"low", "medium", "high", "xhigh", "max"};

Invocation start_task(const Task& task, const RunInput& input, const Setup& setup);

// These two load no hook or server and leave no transcript.
std::vector<std::string> login_arguments(const Policy& policy);
Invocation ask_for_usage(const Setup& setup);

}  // namespace cmdq::agents::claude
