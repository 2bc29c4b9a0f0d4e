#pragma once

#include "core/agents/codex/calls.hpp"
#include "core/agents/codex/verdict.hpp"
#include "core/os/line_reader.hpp"
#include "core/queue/ledger.hpp"

namespace cmdq::agents::codex {

// Follows what one run adds to its thread's rollout file.
class Rollout {
 public:
  Rollout(os::Path directory, WallTime run_started_at)
      : directory_(std::move(directory)), since_(run_started_at) {}

  // Reads one more block, once the file exists. False if there was none.
  bool read_some(const std::string& thread_id);

  struct Turn {
    std::optional<std::string> model;
    bool has_message = false;
    std::optional<Quota> quota;  // The last one counts.
    Usage first_usage;
    Tokens tokens;
    Calls calls;
    std::optional<WallTime> ended_at;
  };
  const Turn& turn() const { return turn_; }

 private:
  void read_line(std::string_view line);

  os::Path directory_;
  WallTime since_;
  std::optional<os::LineReader> file_;
  Turn turn_;
  std::int64_t threads_tokens_ = 0;
};

}  // namespace cmdq::agents::codex
