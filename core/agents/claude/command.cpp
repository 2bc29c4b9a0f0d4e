#include "core/agents/claude/command.hpp"

#include <nlohmann/json.hpp>
#include <random>

#include "core/agents/claude/rules.hpp"
#include "core/agents/claude/usage_request.hpp"
#include "core/agents/image.hpp"
#include "core/agents/interactive/commands.hpp"
#include "core/agents/interactive/permit.hpp"
#include "core/agents/interactive/user_settings.hpp"
#include "core/agents/report.hpp"
#include "core/agents/variables.hpp"
#include "core/os/paths.hpp"
#include "core/text/base64.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents::claude {
namespace {

// It outranks --effort.
constexpr const char* effort_variable = "CLAUDE_CODE_EFFORT_LEVEL";

// Settings on the command line outrank a project's, and add to the user's own rules.
nlohmann::json settings_for(const std::vector<std::string>& rules, const Policy& policy) {
  nlohmann::json settings;
  settings["permissions"]["allow"] = rules;
  if (policy.sandbox) {
    settings["sandbox"] = {
        {"enabled", true}, {"autoAllowBashIfSandboxed", true}, {"failIfUnavailable", true}};
  }
  if (!policy.api_billing) {
    // Even an untrusted project can bring a key in these ways, before any event could warn of it.
    settings["apiKeyHelper"] = "";
    const LoginVariables& names = login_variables(Agent::claude);
    for (const Names* billed : {&names.keys, &names.providers}) {
      for (const std::string& name : *billed) {
        settings["env"][name] = "";
      }
    }
  }
  return settings;
}

void allow_reading(nlohmann::json& settings, const std::vector<os::Path>& directories) {
  for (const os::Path& directory : directories) {
    settings["permissions"]["allow"].push_back(rule_for_directory("Read", directory));
    settings["permissions"]["deny"].push_back(rule_for_directory("Edit", directory));
  }
}

void choose_model(os::Command& command, const RunOptions& options) {
  if (options.model) {
    command.argv.insert(command.argv.end(), {"--model", *options.model});
  }
  if (options.effort) {
    command.argv.insert(command.argv.end(), {"--effort", *options.effort});
    command.environment.erase(effort_variable);
  }
}

os::Command client_command(const Setup& setup, const std::vector<std::string>& arguments) {
  os::Command command = setup.command(arguments);
  // Or some failures reach only stderr.
  command.environment["CLAUDE_CODE_STARTUP_FAILURE_RESULTS"] = "1";
  return command;
}

os::Command traceless(const Setup& setup) {
  return client_command(setup, login_arguments(setup.policy));
}

nlohmann::json image_block(const os::Path& image) {
  const std::string bytes = os::read_file(image, std::string::npos).value_or("");
  return {{"type", "image"},
          {"source",
           {{"type", "base64"},
            {"media_type", "image/" + std::string(image_format(bytes).value_or(""))},
            {"data", text::to_base64(bytes)}}}};
}

// An @ mention would be simpler, but the client silently drops one that it cannot resolve.
std::string as_input_event(const RunInput& input) {
  nlohmann::json content = nlohmann::json::array();
  for (const os::Path& image : input.images) {
    content.push_back(image_block(image));
  }
  // Only the last block is searched for a slash command and @ mentions. In a saved page, one of
  // those could otherwise bring in any file of the user's.
  if (!input.preface.empty()) {
    content.push_back({{"type", "text"}, {"text", input.preface}});
  }
  content.push_back({{"type", "text"}, {"text", input.text}});
  return nlohmann::json{{"type", "user"},
                        {"message", {{"role", "user"}, {"content", std::move(content)}}}}
             .dump() +
         '\n';
}

}  // namespace

std::vector<std::string> login_arguments(const Policy& policy) {
  Policy without_sandbox = policy;
  without_sandbox.sandbox = false;
  nlohmann::json settings = settings_for({}, without_sandbox);
  settings["disableAllHooks"] = true;
  return {"-p",
          "--input-format",
          "stream-json",
          "--output-format",
          "stream-json",
          "--verbose",
          "--no-session-persistence",
          "--strict-mcp-config",
          "--settings",
          settings.dump()};
}

Invocation start_task(const Task& task, const RunInput& input, const Setup& setup) {
  const Policy& policy = setup.policy;
  std::vector<std::string> rules = input.is_review ? std::vector<std::string>() : policy.allow;
  rules.insert(rules.end(), task.options.allow.begin(), task.options.allow.end());
  if (!input.check.empty()) {
    std::ranges::move(make_denial("Bash", input.check, "").rules, std::back_inserter(rules));
  }
  nlohmann::json settings = settings_for(rules, policy);
  constexpr int longer_than_any_wait = 90000;
  settings["hooks"]["PermissionRequest"][0]["hooks"][0] = {
      {"type", "command"},
      {"command", std::string("\"$") + program_variable + "\" hook permit"},
      {"timeout", longer_than_any_wait}};
  if (input.is_review) {
    settings["disableAllHooks"] = true;
  }
  allow_reading(settings, input.readable);
  if (!input.plan_file.empty()) {
    settings["permissions"]["allow"].push_back(
        text::replace_all(rule_for_directory("Read", input.plan_file), "/**)", ")"));
  }
  if (task.options.effort) {
    // The settings files and run.env_command can set the variable too, and this outranks both.
    settings["env"][effort_variable] = *task.options.effort;
  }
  const auto& session = task.conversation.session_id;
  os::Command command = client_command(
      setup, {"-p", "--output-format", "stream-json", "--verbose",
              session ? "--resume" : "--session-id", session ? *session : new_session_id(),
              // A resume does not restore the mode, so every option is given every time.
              "--permission-mode", policy.permission_mode, "--settings", settings.dump()});
  if (input.is_review) {
    // A mode would not do: the person's own rules may allow edits and commands.
    command.argv.insert(command.argv.end(), {"--tools=Read,Grep,Glob", "--strict-mcp-config"});
  }
  choose_model(command, task.options);
  command.argv.insert(command.argv.end(), {"--json-schema", report_schema(input)});
  command.environment["PWD"] = task.conversation.path;
  command.environment[program_variable] = os::sibling_program("cmdq");
  command.environment[rules_variable] = nlohmann::json(rules).dump();
  if (input.images.empty() && input.preface.empty()) {
    return {.command = std::move(command), .input = input.text};
  }
  command.argv.emplace_back("--input-format=stream-json");
  return {.command = std::move(command), .input = as_input_event(input)};
}

Invocation ask_for_usage(const Setup& setup) {
  if (!setup.login.blocker) {
    return {.command = traceless(setup), .input = std::string(usage_request)};
  }
  // The login must not reach that address, and the figures come from Anthropic in any case.
  Setup direct = setup;
  direct.login.blocker.reset();
  os::Command command = traceless(direct);
  nlohmann::json settings = nlohmann::json::parse(command.argv.back());
  const LoginVariables& names = login_variables(Agent::claude);
  for (const std::string& name : {names.addresses.front(), names.headers}) {
    command.environment.erase(name);
    settings["env"][name] = "";
  }
  command.argv.back() = settings.dump();
  return {.command = std::move(command), .input = std::string(usage_request)};
}

}  // namespace cmdq::agents::claude

namespace cmdq::agents {

os::Command start_terminal(const TerminalStart& start, const Setup& setup) {
  nlohmann::json settings = claude::settings_for(start.options.allow, setup.policy);
  claude::allow_reading(settings, start.readable);
  if (!start.plugin) {
    settings["enabledPlugins"][plugin_id] = true;  // Whatever the project says.
  }
  os::Command command =
      claude::client_command(setup, {start.resumes ? "--resume" : "--session-id", start.session_id,
                                     "--settings", settings.dump()});
  command.environment[program_variable] = os::sibling_program("cmdq");
  claude::choose_model(command, start.options);
  if (start.options.permission_mode) {
    command.argv.insert(command.argv.end(), {"--permission-mode", *start.options.permission_mode});
  }
  if (start.plugin) {
    command.argv.insert(command.argv.end(), {"--plugin-dir", *start.plugin});
  }
  if (!start.briefing.empty()) {
    command.argv.insert(command.argv.end(), {"--append-system-prompt", start.briefing});
  }
  std::string prompt = start.prompt;
  for (const os::Path& image : start.images) {
    prompt.append("\n@\"").append(image.native()).append("\"");
  }
  if (!prompt.empty()) {
    // One word, such as "update", could be taken for a subcommand.
    command.argv.insert(command.argv.end(),
                        {"--", text::contains(prompt, " ") ? prompt : prompt + ' '});
  }
  return command;
}

std::string new_session_id() {
  constexpr std::string_view digits = "0123456789abcdef";
  std::random_device random;
  std::string uuid = "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx";
  for (char& c : uuid) {
    c = c == 'x' ? digits[random() % digits.size()] : c;
  }
  return uuid;
}

Invocation ask_side_question(const std::string& question, const std::optional<std::string>& session,
                             const Setup& setup) {
  os::Command command = claude::traceless(setup);
  command.argv.insert(command.argv.end(), {"--tools", ""});
  if (session) {
    command.argv.insert(command.argv.end(), {"--resume", *session, "--fork-session"});
  }
  return {.command = std::move(command),
          .input =
              claude::as_input_event({.text = "Reply to the request above.", .preface = question})};
}

}  // namespace cmdq::agents
