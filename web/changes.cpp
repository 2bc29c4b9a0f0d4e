#include "web/changes.hpp"

#include "core/modes/modes.hpp"

namespace cmdq::web {

void Changes::announce() {
  const std::scoped_lock held(mutex_);
  ++count_;
  news_.notify_all();
}

void Changes::close() {
  const std::scoped_lock held(mutex_);
  streams_.clear();
  news_.notify_all();
}

void Changes::stream(const std::string& key, httplib::DataSink& sink) {
  constexpr std::size_t most_streams = 16;
  constexpr Seconds between_heartbeats{25};  // By these each end learns that the other has gone.
  app::Context context = site_.context();
  std::unique_lock held(mutex_);
  const std::uint64_t own = ++streams_begun_;
  streams_.insert(own);
  if (streams_.size() > most_streams) {
    streams_.erase(streams_.begin());
    news_.notify_all();
  }
  // While somebody is looking, a run waits for their answer as it does for the screen.
  if (!presence_) {
    presence_ = modes::announce_screen(site_.paths);
  }
  for (std::optional<std::uint64_t> told; streams_.contains(own);) {
    const std::string event = std::exchange(told, count_) == count_
                                  ? ":\n\n"
                                  : "event: change\ndata: " + std::to_string(count_) + "\n\n";
    held.unlock();
    bool goes_on = false;
    try {
      goes_on = app::is_valid_key(context, key) && sink.is_writable() &&
                sink.write(event.data(), event.size());
    } catch (const std::exception&) {
      goes_on = false;  // The page connects again, and is then told what is wrong.
    }
    held.lock();
    if (!goes_on) {
      streams_.erase(own);
    }
    news_.wait_for(held, between_heartbeats,
                   [&] { return told != count_ || !streams_.contains(own); });
  }
  if (streams_.empty()) {
    presence_ = os::Fd();
  }
}

}  // namespace cmdq::web
