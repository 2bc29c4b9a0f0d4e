#pragma once

#include <map>

#include "core/agents/repeats.hpp"
#include "core/queue/run.hpp"

namespace cmdq::agents::codex {

// Follows a run's tool calls as its rollout has them. The run's own output leaves out a command
// that the sandbox refused and a patch that did not apply.
class Calls {
 public:
  void take_call(const std::string& id, const std::string& tool, std::string_view arguments);
  void take_result(const std::string& id, std::string_view text, WallTime at);

  const std::vector<Denial>& refused() const { return refused_; }
  std::size_t repeats() const { return repeats_in_a_row_; }
  const std::string& last_call() const { return last_call_; }

 private:
  struct Call {
    std::string tool;
    std::string command;  // Empty for any other call.
    std::size_t fingerprint = 0;
  };

  std::map<std::string, Call> in_flight_;
  std::vector<Denial> refused_;
  Repeats repeats_;
  std::size_t repeats_in_a_row_ = 0;
  std::string last_call_;
  WallTime wait_counted_at_{};
};

}  // namespace cmdq::agents::codex
