#include "core/os/service.hpp"

#include <fcntl.h>

#include "cli/broker_link.hpp"
#include "cli/commands/commands.hpp"
#include "cli/json_output.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

namespace fs = std::filesystem;

// Enough to find the same queue and the same client as this shell does.
os::Environment environment_for_service() {
  os::Environment environment;
  for (const char* name : {"PATH", "XDG_CONFIG_HOME", "XDG_STATE_HOME"}) {
    if (const auto value = os::env(name)) {
      environment[name] = *value;
    }
  }
  for (const char* name : {"CMDQ_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"}) {
    if (const auto value = os::env(name)) {
      environment[name] = os::one_spelling(os::expand_home(*value));
    }
  }
  return environment;
}

std::vector<std::string> install(Context& context) {
  os::Service service = broker_service(context.paths());
  service.environment = environment_for_service();
  context.paths().create_state_directories();
  fs::create_directories(context.paths().config_dir);
  os::open_file(service.environment_file, O_RDONLY | O_CREAT);
  std::vector<std::string> lines{"Wrote " + short_path(os::install_service(service)) +
                                 "; the broker starts at login."};
  // Replacing a running broker could cost it the token that its shell gave it.
  if (broker_pid(context.paths())) {
    lines.emplace_back("The broker that is running stays until then, or until `cmdq restart`.");
  } else if (const auto failure = os::start_service(service)) {
    lines.push_back("It could not be started now: " + text::one_line(*failure));
  }
  lines.emplace_back(os::service_advice());
  lines.push_back(
      "For a token login, put a line CLAUDE_CODE_OAUTH_TOKEN=… (from `claude setup-token`) in " +
      short_path(service.environment_file) +
      ". That file is yours; cmdq never reads or changes it.");
  return lines;
}

}  // namespace

int service_command(Context& context, Arguments& arguments) {
  std::string verb;
  arguments.required("ACTION", verb, "install or remove");
  arguments.parse();
  refuse_inside_a_run();

  std::vector<std::string> lines;
  if (text::same_ignoring_case(verb, "install")) {
    lines = install(context);
  } else if (!text::same_ignoring_case(verb, "remove")) {
    throw BadInput(
        message("service_usage", "write `cmdq service install` or `cmdq service remove`."));
  } else if (os::remove_service(broker_service(context.paths()))) {
    lines = {
        "The broker no longer starts at login. One that is running goes on until `cmdq stop`."};
  }
  if (context.json) {
    json::print_changes(lines);
  } else {
    print(lines.empty() ? "No service is installed." : text::join(lines, "\n"));
  }
  return exit_ok;
}

}  // namespace cmdq::cli
