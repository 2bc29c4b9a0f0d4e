#pragma once

#include <string>

#include "statusline/payload.hpp"

namespace cmdq::hook {

// The user has typed /cmdq:add, /cmdq:list, /cmdq:status or /cmdq:usage.
bool is_slash_command(const statusline::Payload& payload);

// Runs it through `cmdq`, and returns the hook's answer. That shows the output and blocks the
// prompt, so no request is made and the model never sees it.
std::string answer_slash_command(const statusline::Payload& payload);

}  // namespace cmdq::hook
