#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/os/paths.hpp"
#include "statusline/payload.hpp"

namespace cmdq::hook {

// What an event means for the inbox. The hook only decides; `cmdq hook attend` does the work.
struct Attention {
  std::string answer;       // For the client.
  bool needs_cmdq = false;  // For a card or a snapshot.
};

Attention attention_for(const statusline::Payload& payload, const os::Paths& paths);

}  // namespace cmdq::hook
