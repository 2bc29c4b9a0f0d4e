#include "broker/launch.hpp"

#include <fcntl.h>

#include "core/agents/claude/command.hpp"
#include "core/agents/claude/usage_request.hpp"
#include "core/agents/claude/verdict.hpp"
#include "core/agents/environment.hpp"
#include "core/os/lifeline.hpp"
#include "core/os/platform.hpp"

namespace cmdq::broker {
namespace {

namespace claude = agents::claude;

// Inherited by all of a run's processes, and different for every run on the machine.
constexpr const char* mark_variable = "CMDQ_RUN_MARK";

claude::Policy policy_for(const Task& task, const config::Settings& settings) {
  return {.executable = settings.claude_executable,
          .extra_paths = settings.claude_extra_paths,
          .permission_mode = task.options.permission_mode.value_or(settings.permission_mode),
          .allow = settings.allow,
          .pass_env = settings.pass_env,
          .sandbox = settings.sandbox,
          .api_billing = settings.api_billing};
}

void start_keeper(os::Command agent, const std::string& message, const os::RunFiles& files) {
  std::filesystem::remove(files.exit_status);
  os::write_file(files.prompt, message);
  const os::Fd prompt = os::open_file(files.prompt, O_RDONLY);
  const os::Fd log = os::open_file(files.log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND);
  const os::Fd errors = os::open_file(files.error_log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND);
  // Held from before the keeper exists, so that there is no moment when the run looks dead.
  const os::Fd lifeline = os::create_lifeline(files.lifeline);

  agent.argv.insert(agent.argv.begin(), {os::sibling_program("cmdq-keeper"), "run",
                                         files.exit_status, agent.directory});
  agent.environment[mark_variable] = files.lifeline;
  os::spawn({.argv = std::move(agent.argv),
             .environment = std::move(agent.environment),
             .fds = {prompt.get(), log.get(), errors.get(), lifeline.get()}});
}

}  // namespace

std::optional<Outcome> launch(const Run& run, const Task& task, const Account& account,
                              const config::Settings& settings, const os::RunFiles& files) {
  const claude::Policy policy = policy_for(task, settings);
  if (::access((run.path + "/.").c_str(), X_OK) != 0) {
    return outcome::Failed{.reason = "its directory is gone or closed to you: " + run.path};
  }
  if (policy.permission_mode == config::bypass_mode && !settings.bypass_consent) {
    return outcome::NeedsInput{
        "bypassPermissions needs your consent: set claude.bypass_consent, or choose another mode"};
  }
  try {
    auto command = claude::build_command(task, account.home, policy, os::current_environment());
    if (!command) {
      return claude::client_unusable(
          policy.executable.empty()
              ? "claude is not on the PATH of " + label(task.id) + ", or in ~/.local/bin"
              : "claude.executable is not a program: " + policy.executable);
    }
    command->environment[agents::run_variable] = std::to_string(number(run.id));
    start_keeper(std::move(*command), next_message(task, settings.continuation_prompt), files);
    return std::nullopt;
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::argument_list_too_long) {
      return outcome::Failed{.reason = "its permission rules are too long for a command line"};
    }
    return outcome::Held{{.kind = HoldKind::setup,
                          .reason = error.what(),
                          .advice = "Put that right, then run `cmdq probe`."}};
  }
}

void launch_usage_check(const Account& account, const config::Settings& settings,
                        const os::Path& directory, const os::RunFiles& files) {
  claude::Policy policy = policy_for(Task(), settings);
  policy.sandbox = false;
  auto command = claude::build_usage_command(account.home, policy, os::current_environment());
  if (!command) {
    throw std::runtime_error("the broker cannot find claude");
  }
  command->directory = directory;  // No project, whose settings could change the login.
  command->environment[agents::run_variable] = "usage";
  start_keeper(std::move(*command), std::string(claude::usage_request), files);
}

void end_strays(const os::RunFiles& files) {
  const std::string mark = std::string(mark_variable) + "=" + files.lifeline.string();
  os::end_processes([&] { return os::processes_started_with(mark); }, std::chrono::seconds(2));
}

}  // namespace cmdq::broker
