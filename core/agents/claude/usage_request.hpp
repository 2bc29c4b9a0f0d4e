#pragma once

#include <string>
#include <string_view>

#include "core/agents/adapter.hpp"
#include "core/queue/account.hpp"

// Asking the client for usage figures and its login. That makes no model request.
namespace cmdq::agents::claude {

// The standard input for ask_for_usage().
constexpr std::string_view usage_request =
    R"({"type":"control_request","request_id":"login","request":{"subtype":"initialize"}})"
    "\n"
    R"({"type":"control_request","request_id":"usage","request":{"subtype":"get_usage","skip_behaviors":true}})"
    "\n";

UsageAnswer parse_usage_answer(std::string_view output, std::string_view error_output,
                               WallTime now);

}  // namespace cmdq::agents::claude
