#pragma once

#include <string>
#include <vector>

#include "core/language/message.hpp"
#include "core/language/refusal.hpp"
#include "core/queue/task.hpp"

// What a person may do to a task. In the wrong state each throws a Refusal, saying what
// would work instead, and changes nothing.
namespace cmdq {

[[noreturn]] void refuse(const Task& task, const Message& explanation);

// Throws if it is running or Done.
void check_editable(const Task& task);
// Puts it in the queue with a clean slate. It keeps its session.
void requeue(Task& task);

struct RetryOptions {
  bool fresh = false;
  bool allow_denied = false;
  std::vector<std::string> allow;

  bool grants_rules() const { return allow_denied || !allow.empty(); }
};

// Returns the rules that it granted.
std::vector<std::string> retry(Task& task, const RetryOptions& options);
void reply(Task& task, const std::string& text);
void schedule(Task& task, std::optional<WallTime> start_at);
// If the old prompt has been sent, the new one follows it into the same session, in place of a
// reply that is still to be sent.
void rewrite(Task& task, std::string prompt);
void accept(Task& task, WallTime now);
// For a task with no live run; a running one is cancelled by stopping its run.
void cancel(Task& task, WallTime now);

}  // namespace cmdq
