#pragma once

#include <string>
#include <vector>

#include "core/queue/task.hpp"

// What a person may do to a task. In the wrong state each throws std::runtime_error, saying what
// would work instead, and changes nothing.
namespace cmdq {

struct RetryOptions {
  bool fresh = false;
  bool allow_denied = false;
  std::vector<std::string> allow;

  bool grants_rules() const { return allow_denied || !allow.empty(); }
};

// Returns the rules that it granted.
std::vector<std::string> retry(Task& task, const RetryOptions& options);
void reply(Task& task, const std::string& text);
void promote(Task& task);
void accept(Task& task, WallTime now);
// For a task with no live run; a running one is cancelled by stopping its run.
void cancel(Task& task, WallTime now);

}  // namespace cmdq
