#include "app/queue/change_watch.hpp"

namespace cmdq::app {

ChangeWatch::ChangeWatch(const os::Paths& paths) {
  std::filesystem::create_directories(paths.config_dir);
  watched_ = {watch_.add(paths.store().string() + "-wal"), watch_.add(paths.config_file())};
}

// A write is seen before its commit has reached the disk, so it is looked for a few times.
void ChangeWatch::hear(Millis time) {
  using namespace std::chrono_literals;
  watch_.clear_events();
  looks_ = {time + 3s, time + 600ms, time + 120ms, time + 40ms,
            std::min(next_look().value_or(time + 15ms), time + 15ms)};
}

bool ChangeWatch::is_due(Millis time) {
  return std::erase_if(looks_, [time](Millis look) { return look <= time; }) > 0;
}

}  // namespace cmdq::app
