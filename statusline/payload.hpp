#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/board/records.hpp"

namespace cmdq::statusline {

constexpr std::size_t max_payload_bytes = std::size_t{16} << 20U;

// What cmdq uses of the JSON that Claude gives a status line or a hook. A field that is missing or
// of another type stays empty, and so does a percentage that cannot be one.
struct Payload {
  std::string session_id;
  std::string cwd;

  std::string project_dir;
  std::string title;
  std::string model;
  double context_percent = board::unknown_percent;
  double api_millis = 0;
  board::Window five_hour;
  board::Window seven_day;

  std::string event;
  std::string source;
  std::string error;
  std::string notification;
  std::string command_name;
  std::string command_args;
  std::string tool;
  std::string shell_command;  // Only before it is run.

  bool subagent_running = false;
  bool has_persons_prompt = false;  // The client submits prompts of its own too.
};

// Empty if the JSON is broken.
Payload parse_payload(std::string_view json_text);

// The session as the payload and the hook's environment describe it.
board::Origin origin_of(const Payload& payload, board::Time now);
std::string project_of(const Payload& payload);

}  // namespace cmdq::statusline
