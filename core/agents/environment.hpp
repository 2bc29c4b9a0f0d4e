#pragma once

#include <string>
#include <vector>

#include "core/os/process.hpp"

namespace cmdq::agents {

// Every run carries its number in this variable, and `cmdq` only reads when it sees it.
constexpr const char* run_variable = "CMDQ_RUN";

// Copies the named variables, where `from` has them.
void pass_on(const os::Environment& from, const std::vector<std::string>& names,
             os::Environment& to);

// What any run takes from the broker's environment. The broker was started from some project's
// shell, and nothing else of that may leak into another project.
os::Environment common_environment(const os::Environment& broker);

}  // namespace cmdq::agents
