#pragma once

#include <cstdint>
#include <optional>

#include "core/queue/time.hpp"

namespace cmdq {

struct UsageWindow {
  double used_percent = 0;
  std::optional<WallTime> resets_at;
  WallTime seen_at{};

  bool is_current(WallTime now) const { return !resets_at || *resets_at > now; }
  bool operator==(const UsageWindow&) const = default;
};

struct Usage {
  std::optional<UsageWindow> five_hour;
  std::optional<UsageWindow> seven_day;

  bool operator==(const Usage&) const = default;
};

// The clients repeat old figures with no date, so a source says what it knows of their age.
enum class Freshness : std::uint8_t {
  fresh,     // They arrived at `seen_at`, and replace anything older.
  undated,   // They may be old. Use only rises within a window, so they count if they are higher.
  repeated,  // The source gave the same before. They can confirm what is known, and no more.
};

struct UsageNews {
  bool reached_limit = false;  // A window is newly reported full.
  bool dropped = false;        // A fresh figure is lower than the last, and no window is full.
};

UsageNews merge(Usage& known, const Usage& seen, Freshness freshness, WallTime now);

bool is_full(const std::optional<UsageWindow>& window, WallTime now);
// When the figures were last confirmed.
std::optional<WallTime> last_seen(const Usage& usage);

// 100 for a window that is not known.
double percent_left(const std::optional<UsageWindow>& window);

}  // namespace cmdq
