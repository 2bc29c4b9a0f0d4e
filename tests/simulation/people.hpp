#pragma once

#include <array>
#include <random>
#include <string_view>
#include <vector>

#include "core/queue/time.hpp"

// The people whom the simulation plays. docs/reference/figures.md describes them.
namespace cmdq::simulation {

constexpr Seconds step{15};

// The standard distributions differ between libraries, and a seed must mean the same everywhere.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  double between(double low, double high) {
    return low + ((high - low) * static_cast<double>(engine_()) / 0x1p32);
  }
  int from(int low, int high) { return static_cast<int>(between(low, high + 1)); }
  bool chance(double share) { return between(0, 1) < share; }
  Millis within(Millis low, Millis high) {
    return step * from(static_cast<int>(low / step), static_cast<int>(high / step));
  }

 private:
  std::mt19937 engine_;
};

struct Prompt {
  WallTime at{};
  double percent = 0;  // Of a 5-hour window.
};

// All that one person asks, by their own clock.
struct Life {
  std::vector<Prompt> prompts;  // In order.
  WallTime begins{};            // A midnight.
  WallTime ends{};
  Millis week_resets_after{};  // From `begins`.
};

enum class Kind : std::uint8_t { office, evenings, irregular, heavy, changing };
constexpr std::array<std::string_view, 5> kind_names{"Office hours", "Evenings and weekends",
                                                     "Irregular", "Heavy", "Changes in mid-year"};

Life life_of(Kind kind, int weeks, unsigned seed);
// From lines of "RFC 3339 time,percent". Throws std::invalid_argument, naming the line.
Life life_in_trace(std::string_view text);

}  // namespace cmdq::simulation
