#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/agents/claude/events.hpp"
#include "core/agents/verdict.hpp"

// What the client's errors mean. Only error fields are evidence, never the model's words.
namespace cmdq::agents::claude {

Obstacle limit_obstacle(const ApiError& error);

// `error` is the failed request that the result follows, if there was one.
Outcome judge_result(const Result& result, const ApiError& error, bool api_billing);

// The lines of the client's error output that the user should see even when all went well.
std::vector<Message> warnings_in(const std::string& error_output);

}  // namespace cmdq::agents::claude
