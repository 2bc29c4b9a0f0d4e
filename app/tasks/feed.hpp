#pragma once

#include <deque>

#include "app/tasks/log.hpp"
#include "core/git/diff.hpp"

namespace cmdq::app {

// What a running task is doing at this moment.
struct Liveness {
  WallTime since{};
  std::string tool;  // The call that it is in, if any.
  std::size_t todos = 0;
  std::size_t todos_done = 0;
  std::optional<git::Size> changes;  // Unset until they have been measured.
  double quota = 0;                  // Of a 5-hour window, over all of its runs.
  Message asking;                    // The permission or question that it waits on.

  // "3m 5s · 2/5 to-dos · +40 -2 · 4% of a window".
  Message figures() const;
};

struct FeedEntry {
  agents::EntryKind kind = agents::EntryKind::note;
  Message text;
};

// The end of a task's log as a conversation, for a front end that stays open.
class TaskFeed {
 public:
  // It begins that far from the end of each log.
  explicit TaskFeed(TaskId task, std::size_t last_bytes = std::size_t{4} << 20U)
      : task_(task), last_bytes_(last_bytes), log_(task) {}

  // Reads what is new, and says whether there was any.
  bool catch_up(Context& context);
  // It runs git over the working tree, so it does nothing unless a call has ended since last time.
  bool measure_changes(Context& context);

  const std::deque<FeedEntry>& entries() const { return entries_; }
  // Unset unless it is running.
  const std::optional<Liveness>& liveness() const { return liveness_; }

 private:
  void take(const agents::LogEntry& entry);
  void add(agents::EntryKind kind, Message text);
  std::optional<Liveness> look_at_run(Context& context) const;

  TaskId task_;
  std::size_t last_bytes_;
  TaskLog log_;
  std::deque<FeedEntry> entries_;
  std::string tool_;
  std::vector<agents::TodoState> todos_;
  std::optional<git::Size> changes_;
  std::optional<Liveness> liveness_;
  bool has_grown_ = false;
  bool may_have_changed_files_ = false;
};

// For one that asks anew each time.
std::vector<FeedEntry> read_feed(Context& context, TaskId task);

// "run 2, the check, started 19:00:05".
Message describe_run(int run, Stage stage, WallTime started_at);

}  // namespace cmdq::app
