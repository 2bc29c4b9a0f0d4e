#pragma once

#include "app/reports/budget.hpp"
#include "app/tasks/attention.hpp"
#include "app/tasks/feed.hpp"
#include "app/tasks/view.hpp"
#include "core/git/diff.hpp"
#include "core/queue/event.hpp"
#include "core/queue/forecast.hpp"
#include "core/queue/learning.hpp"
#include "core/queue/routine.hpp"

// What the queue is doing, has done and will do.
namespace cmdq::app {

// overview.cpp
struct Overview {
  std::optional<pid_t> broker;
  Switches switches;
  std::map<Status, std::size_t> counts;
  std::vector<Account> accounts;
  std::vector<Hold> holds;
  std::vector<BlockedTask> blocked;  // One for each cause.
  bool has_budget = false;
  Message budget;
  std::map<std::string, Ceilings> ceilings;  // By account.
  std::size_t unread = 0;
  std::size_t cards = 0;

  Ceilings ceilings_of(const std::string& account) const {
    return ceilings.contains(account) ? ceilings.at(account) : Ceilings();
  }
  // Those that are running or waiting.
  std::size_t open_tasks() const;
};
// It only reads. update_usage() brings the figures up to date first.
Overview overview(Context& context);

struct SpendingRow {
  Spending spent;
  std::optional<std::string> prompt;  // Of its task, unless that has been deleted.
};
// The costliest first.
std::vector<SpendingRow> spending_since(Context& context, Grouping by, WallTime since);

// The oldest first. It only reads.
std::vector<Event> list_notifications(Context& context);
// The unread ones and the last few, or all. Unless a run asks, they then count as read.
std::vector<Event> read_notifications(Context& context, bool all);

// board.cpp. The queue at a glance, in order of attention.
struct Board {
  struct Card {
    TaskView view;
    std::optional<Liveness> live;
  };
  struct Group {
    Attention attention = Attention::waiting;
    std::size_t total = 0;
    std::vector<Card> cards;  // The first of those.
  };

  std::map<std::string, std::size_t> projects;  // With how many of their tasks need a person.
  std::vector<Group> groups;
};
// By default a group has up to 25 cards.
Board make_board(Context& context, const std::optional<std::string>& project,
                 const std::optional<std::string>& search, std::optional<std::size_t> limit);

struct Day {
  WallTime from{};
  Spending spent;
};
// The last seven days, the oldest first.
std::vector<Day> spending_by_day(Context& context);
std::vector<SpendingRow> spending_by_project(Context& context);

// plan.cpp
struct Plan {
  WallTime at{};
  Message budget;
  std::optional<WallTime> back_at;
  Switches switches;
  std::size_t history = 0;     // Past tasks.
  bool counts_person = false;  // It knows their habits.
  std::size_t left_out = 0;    // Open tasks beyond those that were planned.

  std::map<TaskId, Task> tasks;  // Those of routines are yet to be made, and have made-up ids.
  Forecast forecast;
};
Plan make_plan(Context& context);

// digest.cpp
struct DigestEntry {
  TaskView view;
  std::optional<git::Diff> diff;  // Unset if it is not known.
  Spending spent;
  Message remarks;  // Only the pressing ones.

  std::string last_line() const;
};
struct Digest {
  WallTime since{};
  std::vector<DigestEntry> needing;
  std::vector<DigestEntry> finished;  // The latest first.
  std::size_t more_needing = 0;
  std::size_t more_finished = 0;
  std::size_t quiet_runs = 0;  // Of routines, which changed nothing.
  std::vector<Routine> failing_routines;
  std::vector<Hold> holds;      // Those that need a person.
  std::vector<TaskView> stuck;  // They wait, and will until a person acts.
  std::size_t other_cards = 0;
  std::size_t open_tasks = 0;
  std::vector<TaskId> ready;  // To be merged, whenever they finished.
  Spending spent;
  std::map<std::string, Bargain> bargains;  // By account.

  double would_have_lapsed() const;  // In percent of a 5-hour window.
  // Says that, and whether the person has met a limit. Empty if there is nothing to say.
  Message quota_note() const;
  bool has_met_limit() const;
};
// By default of the last day. Each entry costs a look at git, so given a number of lines it makes
// only those that fit.
Digest make_digest(Context& context, const std::optional<std::string>& since,
                   std::optional<std::size_t> lines, const std::optional<std::string>& tag);

}  // namespace cmdq::app
