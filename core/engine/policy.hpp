#pragma once

#include "core/agents/adapter.hpp"
#include "core/agents/environment.hpp"
#include "core/config/settings.hpp"
#include "core/queue/budget.hpp"
#include "core/queue/decide.hpp"
#include "core/store/operations.hpp"

// What the settings mean for one agent or task.
namespace cmdq::engine {

agents::Policy client_policy(const config::Settings& settings, Agent agent,
                             const RunOptions& options = {});
store::LimitPolicy limit_policy(const config::Settings& settings, Agent agent);

// Which client starts where.
struct ClientPlace {
  Agent agent = Agent::claude;
  std::string home;  // The account's; empty for the default.
  std::string directory;
  // For a task's runs, which alone are wrapped: the project in which run.env_command starts.
  std::optional<std::string> wrapped_in;
};

// Unset if the client cannot be found.
std::optional<agents::Setup> client_setup(const config::Settings& settings,
                                          const ClientPlace& place, const RunOptions& options,
                                          const agents::Sources& sources);
// The same for one that is started straight from this environment, with no stored shell.
std::optional<agents::Setup> own_client_setup(const config::Settings& settings,
                                              const ClientPlace& place,
                                              const os::Environment& environment);

Budget budget_at(const config::Settings& settings, WallTime now, const Switches& switches);
// Takes its project's settings. Empty for none.
std::string check_for(const Task& task, const config::Settings& settings);

// The mode in which nothing is checked.
std::string_view unchecked_mode(Agent agent);
bool has_consent_to_unchecked(const config::Settings& settings, Agent agent);

Caps usual_caps(const config::Settings& settings);

}  // namespace cmdq::engine
