#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/agents/claude/events.hpp"
#include "core/queue/run.hpp"

// What the client's errors mean. Only error fields are evidence, never the model's words.
namespace cmdq::agents::claude {

// How the process ended.
struct Exit {
  std::optional<int> code;  // Unset if its keeper died first, as in a power cut.
  std::string error_output;
};

Obstacle limit_obstacle(const ApiError& error);
Obstacle overage_obstacle(std::optional<WallTime> resets_at);
Outcome client_unusable(const std::string& cause);

// `error` is the failed request that the result follows, if there was one.
Outcome judge_result(const Result& result, const ApiError& error, bool api_billing);
Outcome judge_without_result(const Exit& exit, bool session_began);

// The lines of the client's error output that the user should see even when all went well.
std::vector<std::string> warnings_in(const std::string& error_output);

}  // namespace cmdq::agents::claude
