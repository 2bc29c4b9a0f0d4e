#pragma once

#include <vector>

#include "core/queue/usage.hpp"

namespace cmdq::agents::codex {

// Codex calls its windows primary and secondary, and a plan may have either at any length.
struct Window {
  std::int64_t minutes = 0;
  UsageWindow figures;
};

inline Usage usage_in(const std::vector<Window>& windows) {
  Usage usage;
  for (const Window& window : windows) {
    if (window.minutes == 300) {
      usage.five_hour = window.figures;
    } else if (window.minutes == 10080) {
      usage.seven_day = window.figures;
    }
  }
  return usage;
}

}  // namespace cmdq::agents::codex
