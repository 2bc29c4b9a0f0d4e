#pragma once

#include "app/context.hpp"
#include "core/os/platform.hpp"

namespace cmdq::app {

// Hears of writes to the store and the settings, with or without a broker. Its owner must keep the
// store open. Times are those of os::awake_time().
class ChangeWatch {
 public:
  explicit ChangeWatch(const os::Paths& paths);

  int fd() const { return watch_.fd(); }
  // Call it when that is readable.
  void hear(Millis time);
  std::optional<Millis> next_look() const {
    return looks_.empty() ? std::nullopt : std::optional(looks_.back());
  }
  bool is_due(Millis time);

 private:
  os::GrowthWatch watch_;
  std::array<os::Fd, 2> watched_;
  std::vector<Millis> looks_;
};

}  // namespace cmdq::app
