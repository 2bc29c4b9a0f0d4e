#pragma once

#include "core/agents/codex/windows.hpp"
#include "core/agents/verdict.hpp"

// What Codex's errors mean. It gives only their text, which is the client's own and not the
// model's.
namespace cmdq::agents::codex {

// What the rollout says of the quota, which the output leaves out.
struct Quota {
  std::vector<Window> windows;
  bool is_the_accounts = true;  // Otherwise it is one model's.
  bool has_credits = false;     // Paid ones, which the server draws on once a window is full.
};

struct FailedTurn {
  std::string message;
  WallTime at{};
  Quota quota;
  std::optional<std::string> model;
};

Outcome judge_failure(const FailedTurn& turn, bool api_billing);
// For a process that ended before it named a thread.
Outcome judge_failed_start(const Exit& exit);

// Of the full windows, the one that resets last.
std::optional<Window> last_full_window(const Quota& quota);

std::string without_warnings(std::string_view error_output);

}  // namespace cmdq::agents::codex
