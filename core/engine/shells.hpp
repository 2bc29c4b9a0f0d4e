#pragma once

#include <optional>
#include <string>

#include "core/agents/environment.hpp"
#include "core/config/settings.hpp"
#include "core/store/store.hpp"

// From the shell that adds a task to the environment of its runs.
namespace cmdq::engine {

// What is to be stored of a shell. The values that must not be are handed to the process that holds
// them. `settings` are the project's.
Shell capture_shell(const os::Paths& paths, const std::string& project,
                    const config::Settings& settings, const os::Environment& environment);

// For a stored shell. `account` is the environment that has the login. Only a task from before
// shells were stored has none. It then gets the broker's address, locale, proxies and client
// settings, as it would have then, and nothing of a project's. So it has lost the run.pass_env
// variables that the broker has.
agents::Sources sources_for(const os::Paths& paths, const std::string& project,
                            const std::optional<Shell>& shell, const config::Settings& settings,
                            const os::Environment& account);

// For a broker that has just been restarted. If the address that the broker before it had is out of
// reach, and this one has another for the same login, the tasks that went there follow. That is how
// `cmdq restart` corrects an address.
void follow_corrected_address(store::Store& store);

}  // namespace cmdq::engine
