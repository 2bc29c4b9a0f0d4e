#include "core/engine/policy.hpp"

#include "core/agents/env_command.hpp"
#include "core/agents/variables.hpp"
#include "core/text/text.hpp"
#include "core/text/typed_time.hpp"

namespace cmdq::engine {

agents::Policy client_policy(const config::Settings& settings, Agent agent,
                             const RunOptions& options) {
  if (agent == Agent::codex) {
    return {.executable = options.executable.value_or(
                os::env(traits_of(agent).program_variable).value_or(settings.codex_executable)),
            .extra_paths = settings.claude_extra_paths,
            .permission_mode = options.permission_mode.value_or(settings.codex_sandbox),
            .pass_env = settings.pass_env,
            .env_command = settings.env_command,
            .start_up = Seconds(settings.startup_timeout_secs),
            .api_billing = settings.codex_api_billing};
  }
  return {.executable = settings.claude_executable,
          .extra_paths = settings.claude_extra_paths,
          .permission_mode = options.permission_mode.value_or(settings.permission_mode),
          .allow = settings.allow,
          .pass_env = settings.pass_env,
          .env_command = settings.env_command,
          .start_up = Seconds(settings.startup_timeout_secs),
          .sandbox = settings.sandbox,
          .api_billing = settings.claude_api_billing};
}

store::LimitPolicy limit_policy(const config::Settings& settings, Agent agent) {
  return {.hold_when_full = !settings.allow_overage && !client_policy(settings, agent).api_billing,
          .resume_buffer = Seconds(settings.resume_buffer_secs)};
}

std::optional<agents::Setup> client_setup(const config::Settings& settings,
                                          const ClientPlace& place, const RunOptions& options,
                                          const agents::Sources& sources) {
  agents::Policy policy = client_policy(settings, place.agent, options);
  const auto program = agents::find_client(place.agent, policy, options.search_path);
  if (!program) {
    return std::nullopt;
  }
  if (!place.wrapped_in) {
    policy.env_command.clear();
  }
  agents::Setup setup{
      .program = *program,
      .policy = policy,
      .request = {.agent = place.agent,
                  .home = place.home,
                  .api_billing = policy.api_billing,
                  .had = sources.shell.secrets,
                  .directory = place.directory},
      .environment = agents::project_environment(sources, policy, options.search_path)};
  if (const auto lost = agents::lost_variables(sources, policy, setup.environment);
      !lost.empty() && !text::is_blank(policy.env_command)) {
    setup.environment[agents::needed_variable] = text::join(lost, ",");
  }
  agents::arrange_login(setup, sources.account, place.wrapped_in.value_or(""));
  return setup;
}

std::optional<agents::Setup> own_client_setup(const config::Settings& settings,
                                              const ClientPlace& place,
                                              const os::Environment& environment) {
  // The environment may be another account's, whose logins are no part of this one's shell.
  agents::Sources sources = agents::sources_in(environment, settings.pass_env);
  if (place.home != agents::home_in(place.agent, sources.account)) {
    for (const std::string& name : agents::login_variables(place.agent).all()) {
      sources.shell.variables.erase(name);
      sources.shell.secrets.erase(name);
    }
  }
  return client_setup(settings, place,
                      {.search_path = os::value_in(environment, "PATH").value_or("")}, sources);
}

Budget budget_at(const config::Settings& settings, WallTime now, const Switches& switches) {
  Budget budget{.reserve = static_cast<int>(settings.reserve_percent),
                .weekly_reserve = static_cast<int>(settings.weekly_reserve_percent),
                .yield = static_cast<int>(settings.yield_percent),
                .back_at_percent = static_cast<int>(settings.back_at_percent),
                .away_until = switches.away_until};
  if (!settings.back_at.empty()) {
    const auto [last, next] = text::occurrences_around(settings.back_at, now);
    budget.back_at = {std::chrono::floor<Millis>(last), std::chrono::floor<Millis>(next)};
  }
  return budget;
}

Caps usual_caps(const config::Settings& settings) {
  return {settings.max_time_secs, static_cast<int>(settings.max_quota_percent)};
}

std::string check_for(const Task& task, const config::Settings& settings) {
  return std::string(text::trim(task.options.check.value_or(settings.check)));
}

std::string_view unchecked_mode(Agent agent) {
  return agent == Agent::claude ? config::bypass_mode : config::codex_bypass_mode;
}

bool has_consent_to_unchecked(const config::Settings& settings, Agent agent) {
  return agent == Agent::claude ? settings.claude_bypass_consent : settings.codex_bypass_consent;
}

}  // namespace cmdq::engine
