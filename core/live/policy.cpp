#include "core/live/policy.hpp"

namespace cmdq::live {

agents::Policy client_policy(const config::Settings& settings, Agent agent,
                             const RunOptions& options) {
  if (agent == Agent::codex) {
    return {.executable = options.executable.value_or(
                os::env(codex_program_variable).value_or(settings.codex_executable)),
            .extra_paths = settings.claude_extra_paths,
            .permission_mode = options.permission_mode.value_or(settings.codex_sandbox),
            .pass_env = settings.pass_env,
            .api_billing = settings.codex_api_billing};
  }
  return {.executable = settings.claude_executable,
          .extra_paths = settings.claude_extra_paths,
          .permission_mode = options.permission_mode.value_or(settings.permission_mode),
          .allow = settings.allow,
          .pass_env = settings.pass_env,
          .sandbox = settings.sandbox,
          .api_billing = settings.claude_api_billing};
}

store::LimitPolicy limit_policy(const config::Settings& settings, Agent agent) {
  return {.hold_when_full = !settings.allow_overage && !client_policy(settings, agent).api_billing,
          .resume_buffer = Seconds(settings.resume_buffer_secs)};
}

std::optional<agents::Setup> client_setup(const config::Settings& settings, Agent agent,
                                          const std::string& home, const RunOptions& options) {
  agents::Policy policy = client_policy(settings, agent, options);
  const auto program = agents::find_client(agent, policy, options.search_path);
  if (!program) {
    return std::nullopt;
  }
  return agents::Setup{.program = *program,
                       .home = home,
                       .policy = std::move(policy),
                       .broker = os::current_environment()};
}

std::string_view unchecked_mode(Agent agent) {
  return agent == Agent::claude ? config::bypass_mode : config::codex_bypass_mode;
}

bool has_consent_to_unchecked(const config::Settings& settings, Agent agent) {
  return agent == Agent::claude ? settings.claude_bypass_consent : settings.codex_bypass_consent;
}

}  // namespace cmdq::live
