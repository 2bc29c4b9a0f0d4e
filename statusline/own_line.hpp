#pragma once

#include <string>
#include <string_view>

namespace cmdq::statusline {

// Runs the user's own status line as Claude would have, and returns what Claude would have shown:
// nothing if it fails. If Claude ends this process meanwhile, the command's processes go with it.
std::string run_own_line(const std::string& command, std::string_view payload);

}  // namespace cmdq::statusline
