#pragma once

#include <optional>
#include <utility>

#include "core/config/settings.hpp"
#include "core/os/paths.hpp"
#include "core/queue/time.hpp"

namespace cmdq::broker {

// Keeps the logs in bounds. It sets no timer: an idle broker writes no logs, so the next pass will
// do.
class Housekeeping {
 public:
  explicit Housekeeping(os::Paths paths) : paths_(std::move(paths)) {}

  // Rotates the broker's log when it is long. Once a day, or when the ages in the settings change,
  // it has a keeper compress and delete the old logs of runs. A failure is only logged.
  void tend(const config::Settings& settings, WallTime now);

 private:
  void rotate_own_log() const;

  os::Paths paths_;
  std::optional<WallTime> tidied_at_;
  std::pair<std::int64_t, std::int64_t> ages_;
};

}  // namespace cmdq::broker
