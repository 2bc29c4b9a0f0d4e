#pragma once

#include "core/audit/review.hpp"
#include "core/language/message.hpp"
#include "core/queue/findings.hpp"

// Which extra runs of a check are worth making, and what follows from them. No I/O.
namespace cmdq::audit {

constexpr int most_trials = 8;

// The project as the task has left it, but for these differences.
struct Variant {
  std::set<std::string> reverted;            // Files that are as they were before the task.
  std::map<std::string, Content> rewritten;  // Or, without content, deleted.
  bool has_left_out_files = false;
};

struct Trial {
  bool has_passed = false;
  std::string output;
  std::optional<int> code;  // Unset if it ran out of time.
};

// Runs the check on a variant. It throws std::runtime_error, with the cause, if it cannot.
using RunTrial = std::function<Trial(const std::string& title, const Variant& variant)>;

// For a task whose check has passed. `left_out` are the files that were there for that check, and
// that the task's commit will lack.
Audit try_out(const Review& review, const std::vector<std::string>& left_out,
              const std::vector<Objection>& accepted, const RunTrial& run);

Message could_not_be_tried(const Message& cause);

}  // namespace cmdq::audit
