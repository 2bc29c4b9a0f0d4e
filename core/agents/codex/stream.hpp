#pragma once

#include "core/agents/codex/rollout.hpp"
#include "core/agents/reader.hpp"
#include "core/agents/report.hpp"

namespace cmdq::agents::codex {

// Follows `codex exec --json`, and the rollout for what that leaves out: the model and the quota.
class Stream : public Reader {
 public:
  Stream(os::Path directory, WallTime started_at) : rollout_(std::move(directory), started_at) {}

  void read_line(std::string_view line, WallTime now) override;
  bool read_own_files() override;
  void read_exit(const Exit& exit) override;
  const Facts& facts() const override { return facts_; }
  Outcome outcome(const Exit& exit, bool api_billing) const override;
  Outcome outcome_as_printed(const Exit& exit, bool api_billing) const override;

 private:
  struct Item;

  void take(const Item& item);
  void take_error(const std::string& message);
  void take_quota(const Quota& quota);

  Rollout rollout_;
  Facts facts_;
  bool completed_ = false;
  std::optional<FailedTurn> failure_;
  Answer last_answer_;
  std::string last_failed_edit_;
  std::string network_error_;
  int waits_for_network_ = 0;  // In a row.
};

}  // namespace cmdq::agents::codex
