#pragma once

#include <string>
#include <string_view>

#include "core/agents/json_fields.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents::codex {

// What `codex app-server` has answered to the request with that id. Null until it has.
inline nlohmann::json reply_to(int request, std::string_view output) {
  for (const std::string& line : text::split(output, '\n')) {
    if (nlohmann::json reply = parse_json(line); field(reply, "id") == request) {
      return reply;
    }
  }
  return {};
}

}  // namespace cmdq::agents::codex
