#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/agents/claude/verdict.hpp"

namespace cmdq::agents::claude {

// Follows one run's output: facts as it grows, and one outcome at the end.
class Stream {
 public:
  void read_line(std::string_view line, WallTime now);
  const Facts& facts() const { return facts_; }

  // A process may print several results, and the last one counts. `api_billing` shapes advice.
  Outcome outcome(const Exit& exit, bool api_billing) const;
  // For a run that cmdq itself ended after it had finished, where the exit code says nothing.
  Outcome outcome_as_printed(bool api_billing) const;

 private:
  void take(std::monostate /*other*/) {}
  void take(const Init& init);
  void take(const ModelOutput& output);
  void take(const ApiError& error);
  void take(const ToolResults& results);
  void take(const PermissionDenied& denied);
  void take(const RateLimit& limit);
  void take(const BackgroundTasks& tasks);
  void take(const Result& result);
  void deny(const ToolCall& call);
  void begin_work();

  Facts facts_;
  std::string cwd_;
  std::optional<Result> result_;   // Unset again when more work follows it.
  std::optional<ApiError> error_;  // Unset again when the model answers after it.
  std::map<std::string, ToolCall> calls_in_flight_;
  std::size_t background_tasks_ = 0;
  bool wakeup_scheduled_ = false;
};

}  // namespace cmdq::agents::claude
