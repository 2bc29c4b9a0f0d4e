#include "core/agents/claude/command.hpp"

#include <nlohmann/json.hpp>
#include <random>

#include "core/agents/claude/permit.hpp"
#include "core/agents/environment.hpp"
#include "core/os/paths.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents::claude {
namespace {

// Each of these silently wins over a subscription, and is billed by the token.
std::vector<std::string> billing_variables() {
  return {"ANTHROPIC_API_KEY",
          "ANTHROPIC_AUTH_TOKEN",
          "CLAUDE_CODE_USE_BEDROCK",
          "CLAUDE_CODE_USE_VERTEX",
          "CLAUDE_CODE_USE_FOUNDRY",
          "CLAUDE_CODE_USE_ANTHROPIC_AWS",
          "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD",
          "CLAUDE_CODE_USE_MANTLE",
          "CLAUDE_CODE_USE_GATEWAY"};
}

std::string random_uuid() {
  constexpr std::string_view digits = "0123456789abcdef";
  std::random_device random;
  std::string uuid = "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx";
  for (char& c : uuid) {
    c = c == 'x' ? digits[random() % digits.size()] : c;
  }
  return uuid;
}

std::string with_extra_paths(const std::string& search_path, const Policy& policy) {
  std::string path;
  for (const std::string& directory : policy.extra_paths) {
    path.append(os::expand_home(directory)).append(":");
  }
  return path + search_path;
}

// Settings on the command line outrank a project's, and add to the user's own rules.
nlohmann::json settings_for(const std::vector<std::string>& rules, const Policy& policy) {
  nlohmann::json settings;
  settings["permissions"]["allow"] = rules;
  if (!rules.empty()) {
    settings["hooks"]["PermissionRequest"][0]["hooks"][0] = {
        {"type", "command"}, {"command", std::string("\"$") + program_variable + "\" hook permit"}};
  }
  if (policy.sandbox) {
    settings["sandbox"] = {
        {"enabled", true}, {"autoAllowBashIfSandboxed", true}, {"failIfUnavailable", true}};
  }
  if (!policy.api_billing) {
    // Even an untrusted project can bring a key in these ways, before any event could warn of it.
    settings["apiKeyHelper"] = "";
    for (const std::string& name : billing_variables()) {
      settings["env"][name] = "";
    }
  }
  return settings;
}

os::Environment environment_for(const std::string& account_home, const Policy& policy,
                                const os::Environment& broker) {
  os::Environment run = common_environment(broker);
  pass_on(
      broker,
      {"ANTHROPIC_BASE_URL", "ANTHROPIC_MODEL", "CLAUDE_CODE_EFFORT_LEVEL",
       "CLAUDE_CODE_MAX_RETRIES", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER",
       "DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING", "API_TIMEOUT_MS", "CLAUDE_CODE_OAUTH_TOKEN"},
      run);
  pass_on(broker, policy.pass_env, run);
  pass_on(broker, billing_variables(), run);

  // A credential belongs to the account that the broker's own environment selects.
  const bool is_brokers_account = account_home == home_in(broker);
  if (!is_brokers_account) {
    run.erase("CLAUDE_CODE_OAUTH_TOKEN");
  }
  if (!is_brokers_account || !policy.api_billing) {
    for (const std::string& name : billing_variables()) {
      run.erase(name);
    }
  }
  run.erase("CLAUDE_CONFIG_DIR");
  if (!account_home.empty()) {
    run["CLAUDE_CONFIG_DIR"] = account_home;
  }
  run["CLAUDE_CODE_STARTUP_FAILURE_RESULTS"] = "1";  // Or some failures reach only stderr.
  return run;
}

}  // namespace

std::string home_in(const os::Environment& environment) {
  const auto chosen = environment.find("CLAUDE_CONFIG_DIR");
  if (chosen == environment.end() || chosen->second.empty()) {
    return "";
  }
  return os::one_spelling(chosen->second);
}

std::optional<os::Path> find_client(const Policy& policy, const std::string& search_path) {
  const std::string& executable = policy.executable;
  if (text::contains(executable, "/")) {
    const os::Path path = os::expand_home(executable);
    return os::find_program(path.filename().native(), path.parent_path().native());
  }
  return os::find_program(
      executable.empty() ? "claude" : executable,
      with_extra_paths(search_path, policy) + ":" + os::env("HOME").value_or("") + "/.local/bin");
}

std::optional<os::Command> build_command(const Task& task, const std::string& account_home,
                                         const Policy& policy, const os::Environment& broker) {
  const auto client = find_client(policy, task.options.search_path);
  if (!client) {
    return std::nullopt;
  }
  std::vector<std::string> rules = policy.allow;
  rules.insert(rules.end(), task.options.allow.begin(), task.options.allow.end());
  const auto& session = task.conversation.session_id;
  os::Command command{
      .argv = {*client, "-p", "--output-format", "stream-json", "--verbose",
               // A killed start can leave an id that is neither free nor resumable, so a new
               // session always gets a new one.
               session ? "--resume" : "--session-id", session ? *session : random_uuid(),
               // A resume does not restore the mode, so every option is given every time.
               "--permission-mode", policy.permission_mode, "--settings",
               settings_for(rules, policy).dump()},
      .environment = environment_for(account_home, policy, broker),
      .directory = task.conversation.path};
  if (task.options.model) {
    command.argv.insert(command.argv.end(), {"--model", *task.options.model});
  }
  if (task.options.effort) {
    command.argv.insert(command.argv.end(), {"--effort", *task.options.effort});
  }
  command.environment["PATH"] = with_extra_paths(task.options.search_path, policy);
  command.environment["PWD"] = task.conversation.path;
  command.environment[program_variable] = os::sibling_program("cmdq");
  command.environment[rules_variable] = nlohmann::json(rules).dump();
  return command;
}

std::optional<os::Command> build_usage_command(const std::string& account_home,
                                               const Policy& policy,
                                               const os::Environment& broker) {
  const std::string search_path = broker.contains("PATH") ? broker.at("PATH") : "";
  const auto client = find_client(policy, search_path);
  if (!client) {
    return std::nullopt;
  }
  nlohmann::json settings = settings_for({}, policy);
  settings["disableAllHooks"] = true;
  os::Command command{.argv = {*client, "-p", "--input-format", "stream-json", "--output-format",
                               "stream-json", "--verbose", "--no-session-persistence",
                               "--strict-mcp-config", "--settings", settings.dump()},
                      .environment = environment_for(account_home, policy, broker)};
  command.environment["PATH"] = with_extra_paths(search_path, policy);
  return command;
}

}  // namespace cmdq::agents::claude
