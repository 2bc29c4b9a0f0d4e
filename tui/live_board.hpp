#pragma once

#include "app/tasks/feed.hpp"
#include "app/transcripts/transcripts.hpp"
#include "tui/ui.hpp"

namespace cmdq::tui {

// What changes with no write to the store: the runs in view, and the person's own sessions. A
// worker reads it, so that no log and no git command holds up a key.
class LiveBoard {
 public:
  struct Run {
    std::optional<app::Liveness> liveness;
    std::deque<app::FeedEntry> entries;
  };

  explicit LiveBoard(Ui& ui) : ui_(ui) {}

  // Does nothing while the last look is under way. `on_news` is called when this one has ended.
  void look(const std::set<TaskId>& running, const Handler& on_news);

  // Null until it has been looked at.
  const Run* run_of(TaskId task) const { return runs_.contains(task) ? &runs_.at(task) : nullptr; }
  const std::vector<app::SessionAtHand>& sessions() const { return sessions_; }
  const app::SessionAtHand* find_session(const std::string& id) const;

 private:
  // It is the worker's while `is_looking_`.
  struct Sources {
    std::map<TaskId, app::TaskFeed> feeds;
    std::set<TaskId> grown;
    std::vector<app::SessionAtHand> sessions;
    TaskId last_measured{};
    Millis next_measure{};

    void read(app::Context& context, const std::set<TaskId>& running);
    void measure_one(app::Context& context);
  };

  void take_in();

  Ui& ui_;
  std::shared_ptr<Sources> sources_ = std::make_shared<Sources>();
  bool is_looking_ = false;
  std::map<TaskId, Run> runs_;
  std::vector<app::SessionAtHand> sessions_;
};

}  // namespace cmdq::tui
