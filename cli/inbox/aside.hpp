#pragma once

#include <string>

#include "cli/context.hpp"
#include "core/live/targets.hpp"

namespace cmdq::cli {

enum class Knowledge : std::uint8_t { question_only, whole_session };

// Puts a side question to the client under a session's account, and returns the reply. The session
// never hears of it. Throws std::runtime_error if the account is held or the client fails.
std::string ask_aside(Context& context, const live::Target& session, const std::string& question,
                      Knowledge knowledge);

}  // namespace cmdq::cli
