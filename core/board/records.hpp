#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <string_view>

// What the board holds. These are laid out in a file that several versions of cmdq may have open,
// so any change to them needs a new number in its name (os::Paths::board).
namespace cmdq::board {

using Time = std::chrono::sys_time<std::chrono::milliseconds>;

// Longer text is cut short.
template <std::size_t Size>
struct Text {
  std::array<char, Size> bytes{};

  Text() = default;
  explicit Text(std::string_view text) { text.copy(bytes.data(), Size); }
  std::string_view view() const { return {bytes.begin(), std::ranges::find(bytes, '\0')}; }
};

struct Origin {
  Text<64> session_id;
  Text<640> path;
  Text<256> client_home;  // CLAUDE_CONFIG_DIR; empty for the default.
  Text<16> tmux_pane;
  std::int64_t pid = 0;
  Time written_at{};
};

// NOLINTBEGIN(performance-enum-size): whole words, so that no record has padding.
enum class SessionState : std::int64_t { idle, working, needs_input, limited, ended };
// A session repeats its last figures with no date. They are `fresh` if it was seen to get them.
enum class Age : std::int64_t { undated, fresh };
// NOLINTEND(performance-enum-size)

constexpr std::array<std::string_view, 5> names_of(SessionState /*tag*/) {
  return {"idle", "working", "needs_input", "limited", "ended"};
}

constexpr bool is_mid_turn(SessionState state) {
  return state == SessionState::working || state == SessionState::needs_input;
}

// Written by the hook events.
struct Activity {
  Origin origin;
  SessionState state = SessionState::idle;
  Time prompted_at{};  // By the person.
};

constexpr double unknown_percent = -1;

struct Window {
  double used_percent = unknown_percent;
  Time resets_at{};  // The epoch if it is unknown.

  bool is_known() const { return used_percent >= 0; }
  bool operator==(const Window&) const = default;
};

struct Quota {
  Window five_hour;
  Window seven_day;
  Time seen_at{};
  Age age = Age::undated;
};

// Written by the status line.
struct Figures {
  Origin origin;
  Text<128> title;
  double context_percent = unknown_percent;
  double api_millis = 0;  // Rises with each successful request.
  Quota quota;
};

// The queue, for the status line to draw and for the hook to know when to ring.
struct Summary {
  std::uint64_t running = 0;
  std::uint64_t queued = 0;
  std::uint64_t waiting_limit = 0;
  std::uint64_t needs_input = 0;
  std::uint64_t limit_holds = 0;
  std::uint64_t blocked_by_sessions = 0;

  bool operator==(const Summary&) const = default;
};

static_assert(sizeof(Activity) == 1008 && sizeof(Figures) == 1184 && sizeof(Summary) == 48);

}  // namespace cmdq::board
