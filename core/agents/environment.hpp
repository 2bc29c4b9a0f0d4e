#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/agents/client.hpp"
#include "core/os/process.hpp"
#include "core/queue/blocker.hpp"
#include "core/queue/shell.hpp"

namespace cmdq::agents {

// Every run carries its number in this variable, and `cmdq` only reads when it sees it.
constexpr const char* run_variable = "CMDQ_RUN";

// All that a run's environment is made from.
struct Sources {
  Shell shell;
  os::Environment passed;  // The run.pass_env values that are still in memory.
  // The broker's environment. It came from some project's shell, so only what belongs to the
  // account or the machine is taken from it.
  os::Environment account;
};

// For a client that this very process starts, on behalf of the shell that it runs in.
Sources sources_in(const os::Environment& environment, const std::vector<std::string>& pass_env);

// What a check or a set-up gets. A client gets its login as well; see login.hpp.
os::Environment project_environment(const Sources& sources, const Policy& policy,
                                    const std::string& search_path);

// The run.pass_env variables that the shell had and that are missing from `run`.
std::vector<std::string> lost_variables(const Sources& sources, const Policy& policy,
                                        const os::Environment& run);

// Names the lost variables that a run.env_command has to supply, with commas between them.
constexpr const char* needed_variable = "CMDQ_NEEDED";
Blocker lost_blocker(const std::vector<std::string>& lost, const std::string& task);

}  // namespace cmdq::agents
