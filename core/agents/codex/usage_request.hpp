#pragma once

#include "core/agents/adapter.hpp"

// Asking `codex app-server` for usage figures. That makes no model request.
namespace cmdq::agents::codex {

constexpr std::string_view usage_request =
    R"({"id":1,"method":"initialize","params":{"clientInfo":{"name":"cmdq","version":"0"}}})"
    "\n"
    R"({"method":"initialized"})"
    "\n"
    R"({"id":2,"method":"account/rateLimits/read"})"
    "\n";

bool has_answered(std::string_view output);
UsageAnswer parse_usage_answer(std::string_view output, std::string_view error_output,
                               WallTime now);

}  // namespace cmdq::agents::codex
