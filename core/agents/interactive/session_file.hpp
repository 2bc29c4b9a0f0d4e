#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>

#include "core/agents/adapter.hpp"

namespace cmdq::agents {

// `in_menu` is a dialog that is no part of a turn, such as that of /model.
enum class ProcessStatus : std::uint8_t { unknown, idle, busy, waiting, in_menu };

// What a live client says of itself. The file stays behind after a crash.
struct SessionFile {
  std::string session_id;
  ProcessStatus status = ProcessStatus::unknown;
  WallTime status_at{};
};

std::optional<SessionFile> read_session_file(const std::string& home, pid_t process);

}  // namespace cmdq::agents
