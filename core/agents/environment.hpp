#pragma once

#include <string>
#include <vector>

#include "core/agents/adapter.hpp"
#include "core/os/process.hpp"

namespace cmdq::agents {

// Every run carries its number in this variable, and `cmdq` only reads when it sees it.
constexpr const char* run_variable = "CMDQ_RUN";

// The variables that one client reads.
struct ClientVariables {
  Agent agent = Agent::claude;
  std::vector<std::string> settings;
  std::string token;                 // A subscription's login.
  std::vector<std::string> billing;  // Each has the client billed by the token.
};

// A client's environment. The broker was started from some project's shell, and nothing else of
// that may leak into another project.
os::Environment environment_for(const ClientVariables& client, const Setup& setup,
                                const std::string& search_path);
// For a command of the user's, such as a check: the same, with nothing of any client's.
os::Environment environment_for_commands(const Policy& policy, const std::string& search_path);

// The broker's own.
std::string search_path_in(const Setup& setup);

}  // namespace cmdq::agents
