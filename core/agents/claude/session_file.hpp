#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>

#include "core/os/files.hpp"

namespace cmdq::agents::claude {

// The client's directory for an account's home, which is empty for the default.
os::Path client_directory(const std::string& home);

// `in_menu` is a dialog that is no part of a turn, such as that of /model.
enum class ProcessStatus : std::uint8_t { unknown, idle, busy, waiting, in_menu };

// What a live client says of itself. The file stays behind after a crash.
struct SessionFile {
  std::string session_id;
  ProcessStatus status = ProcessStatus::unknown;
};

std::optional<SessionFile> read_session_file(const std::string& home, pid_t process);

}  // namespace cmdq::agents::claude
