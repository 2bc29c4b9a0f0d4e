#include "tui/live_board.hpp"

#include "core/os/platform.hpp"

namespace cmdq::tui {

void LiveBoard::Sources::read(app::Context& context, const std::set<TaskId>& running) {
  sessions = app::sessions_at_hand(context);
  std::erase_if(feeds, [&](const auto& feed) { return !running.contains(feed.first); });
  for (const TaskId task : running) {
    if (feeds.try_emplace(task, task).first->second.catch_up(context)) {
      grown.insert(task);
    }
  }
  measure_one(context);
}

// The runs take turns, and git gets at most a two-hundredth of the time, however large they are.
void LiveBoard::Sources::measure_one(app::Context& context) {
  const Millis began = os::awake_time();
  for (std::size_t tried = 0; tried < feeds.size() && began >= next_measure; ++tried) {
    const auto later = feeds.upper_bound(last_measured);
    auto& [task, feed] = later == feeds.end() ? *feeds.begin() : *later;
    last_measured = task;
    if (feed.measure_changes(context)) {
      next_measure = began + 200 * (os::awake_time() - began + Millis(1));
    }
  }
}

void LiveBoard::look(const std::set<TaskId>& running, const Handler& on_news) {
  if (std::exchange(is_looking_, true)) {
    return;
  }
  ui_.run({.work = [sources = sources_,
                    running](app::Context& context) { sources->read(context, running); },
           .then =
               [this, on_news] {
                 take_in();
                 on_news();
               },
           .wait = Wait::not_at_all,
           .if_refused = [this] { is_looking_ = false; },
           .is_quiet = true,
           .may_be_cut_off = true});
}

void LiveBoard::take_in() {
  is_looking_ = false;
  sessions_ = std::move(sources_->sessions);
  std::erase_if(runs_, [this](const auto& run) { return !sources_->feeds.contains(run.first); });
  for (const auto& [task, feed] : sources_->feeds) {
    runs_[task].liveness = feed.liveness();
    if (sources_->grown.erase(task) > 0) {
      runs_[task].entries = feed.entries();
    }
  }
}

const app::SessionAtHand* LiveBoard::find_session(const std::string& id) const {
  const auto found = std::ranges::find(
      sessions_, id, [](const app::SessionAtHand& each) { return each.session.id(); });
  return found == sessions_.end() ? nullptr : &*found;
}

}  // namespace cmdq::tui
