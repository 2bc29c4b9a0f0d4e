#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/os/paths.hpp"

namespace cmdq::modes {

// How a project's interactive sessions are checked, and the small files through which the hook
// knows that without the settings or the store.

enum class Mode : std::uint8_t { review, step, quiz, vibe };
constexpr std::array<std::string_view, 4> names_of(Mode /*tag*/) {
  return {"review", "step", "quiz", "vibe"};
}

// Names of modes by directory, as in the settings.
using Choices = std::map<std::string, std::string>;

// That of the nearest directory at or above the project. A worktree of cmdq's stands for its
// repository. Unset if none is chosen.
std::optional<Mode> chosen_for(const Choices& choices, const std::string& project,
                               const os::Paths& paths);

// The screen itself must not ask, which would release its lock.
bool is_screen_open(const os::Paths& paths);
// The screen calls this once. It counts as open while the descriptor is.
os::Fd announce_screen(const os::Paths& paths);

constexpr bool takes_snapshots(Mode mode) {
  return mode == Mode::review || mode == Mode::quiz;
}

// The hook's copy of the choices begins with a stamp of the settings file that it was made from.
// Empty if there is no such file.
std::string stamp_of_settings(const os::Paths& paths);
std::string encode(const std::string& stamp, const Choices& choices);
// Unset if it has another stamp.
std::optional<Choices> decode(const std::string& stamp, std::string_view copy);

struct SessionFiles {
  SessionFiles(const os::Paths& paths, const std::string& session_id);

  os::Path turn;    // Exists while its turns are reviewed, and holds the last snapshot.
  os::Path asking;  // Locked by each hook that waits for an answer.
};

// The snapshot that each session's turn file holds.
std::vector<std::string> snapshots_of_turns(const os::Paths& paths);

}  // namespace cmdq::modes
