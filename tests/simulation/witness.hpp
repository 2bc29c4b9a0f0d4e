#pragma once

#include "core/queue/learning.hpp"
#include "core/queue/run.hpp"

namespace cmdq::simulation {

// Keeps what the broker would: the reported windows, the ledger and the person's tokens. The learnt
// policy sees nothing else.
class Witness {
 public:
  void hear_of_tokens(WallTime now, double tokens) {
    evidence_.own_tokens[std::chrono::floor<HalfHours>(now)] += tokens;
  }

  void begin(const Run& run, const Usage& known) {
    open_[run.id] = {run.started_at, open_expense(known, run.started_at)};
  }

  void hear(const Usage& reported, bool is_person_at_work) {
    for (auto& [id, run] : open_) {
      meter(run.expense, reported, static_cast<int>(open_.size()) + (is_person_at_work ? 1 : 0));
    }
    note(reported.five_hour, false);
    note(reported.seven_day, true);
  }

  // Returns its entry in the ledger.
  QueuesUse end(RunId id, WallTime now, double tokens) {
    const OpenRun run = open_.extract(id).mapped();
    const QueuesUse use{run.started_at, now, run.expense.shares, tokens};
    evidence_.runs.insert(std::ranges::upper_bound(evidence_.runs, use.from, {}, &QueuesUse::from),
                          use);
    return use;
  }

  Habits habits(WallTime now) {
    std::erase_if(evidence_.own_tokens,
                  [&](const auto& each) { return each.first < now - memory; });
    std::erase_if(evidence_.windows,
                  [&](const PastWindow& each) { return each.opened_at() < now - memory; });
    std::erase_if(evidence_.runs, [&](const QueuesUse& each) { return each.to < now - memory; });
    Evidence evidence = evidence_;
    for (const auto& [id, run] : open_) {
      evidence.runs.push_back({run.started_at, now, run.expense.shares});
    }
    std::ranges::stable_sort(evidence.runs, {}, &QueuesUse::from);
    return learn(evidence, now, [](WallTime /*time*/) { return Seconds(0); });
  }

 private:
  struct OpenRun {
    WallTime started_at;
    Expense expense;
  };

  void note(const std::optional<UsageWindow>& window, bool is_weekly) {
    if (!window || !window->resets_at) {
      return;
    }
    const PastWindow seen{is_weekly, *window->resets_at, window->used_percent, window->seen_at};
    const auto same =
        std::ranges::find_if(evidence_.windows.rbegin(), evidence_.windows.rend(),
                             [&](const PastWindow& each) { return each.is_weekly == is_weekly; });
    if (same != evidence_.windows.rend() && same->resets_at == seen.resets_at) {
      *same = seen;
    } else {
      evidence_.windows.push_back(seen);
    }
  }

  Evidence evidence_;
  std::map<RunId, OpenRun> open_;
};

}  // namespace cmdq::simulation
