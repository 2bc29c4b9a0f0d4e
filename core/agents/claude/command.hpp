#pragma once

#include "core/agents/adapter.hpp"

namespace cmdq::agents::claude {

constexpr std::array<std::string_view, 5> efforts{"low", "medium", "high", "xhigh", "max"};

Invocation start_task(const Task& task, const Message& message, const Setup& setup);

// It loads no hook or server and leaves no transcript.
Invocation ask_for_usage(const Setup& setup);

}  // namespace cmdq::agents::claude
