#pragma once

#include <string>

#include "core/config/settings.hpp"

namespace cmdq::cli {

// Throws std::invalid_argument if the shell could not start this command in that directory. A
// script of the project's that is missing only gets a warning, since the task may be to write it.
void check_can_start(const std::string& command, const std::string& directory,
                     const config::Settings& settings);

}  // namespace cmdq::cli
