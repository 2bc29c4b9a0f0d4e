#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/agents/claude/verdict.hpp"
#include "core/agents/reader.hpp"
#include "core/agents/repeats.hpp"

namespace cmdq::agents::claude {

// Follows `claude -p`. It may print several results, and the last one counts.
class Stream : public Reader {
 public:
  void read_line(std::string_view line, WallTime now) override;
  const Facts& facts() const override { return facts_; }
  Outcome outcome(const Exit& exit, bool api_billing) const override;
  Outcome outcome_as_printed(const Exit& exit, bool api_billing) const override;
  std::vector<Message> warnings(const Exit& exit) const override {
    return warnings_in(exit.error_output);
  }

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
  void take_answer(const Result& result);
  void count(const ToolCall& call, std::size_t result);
  void deny(const ToolCall& call);
  void begin_work();

  Facts facts_;
  std::string cwd_;
  std::optional<Result> result_;   // Unset again when more work follows it.
  std::optional<ApiError> error_;  // Unset again when the model answers after it.
  std::map<std::string, ToolCall> calls_in_flight_;
  Repeats repeats_;
  bool asks_for_report_ = false;
  std::string last_report_;  // Of this turn, whether or not it has fitted the schema.
  bool wakeup_scheduled_ = false;
  // Subagents' messages interleave, so the last few are remembered.
  std::array<std::string, 16> counted_messages_;
  std::size_t messages_counted_ = 0;
  Tokens tokens_in_results_;
};

}  // namespace cmdq::agents::claude
