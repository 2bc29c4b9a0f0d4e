#include <fcntl.h>

#include "app/queue/broker_link.hpp"
#include "app/setup/setup.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

// Enough to find the same queue and the same client as the caller does.
os::Environment environment_for_service(const Caller& caller) {
  os::Environment environment;
  for (const char* name : {"PATH", "XDG_CONFIG_HOME", "XDG_STATE_HOME"}) {
    if (const auto value = caller.variable(name)) {
      environment[name] = *value;
    }
  }
  for (const char* name : {"CMDQ_HOME", "CODEX_HOME"}) {
    if (const auto value = caller.variable(name)) {
      environment[name] = os::one_spelling(caller.path_to(*value));
    }
  }
  if (const std::string home = caller.client_home(Agent::claude); !home.empty()) {
    environment["CLAUDE_CONFIG_DIR"] = home;
  }
  return environment;
}

}  // namespace

std::vector<std::string> install_service(Context& context) {
  context.caller.require_outside_run();
  os::Service service = broker_service(context.paths());
  service.environment = environment_for_service(context.caller);
  context.paths().create_state_directories();
  std::filesystem::create_directories(context.paths().config_dir);
  os::open_file(service.environment_file, O_RDONLY | O_CREAT);

  std::vector<std::string> lines{"Wrote " + os::short_path(os::install_service(service)) +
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
      os::short_path(service.environment_file) +
      ". That file is yours; cmdq never reads or changes it.");
  return lines;
}

bool has_service(Context& context) {
  return os::is_installed(broker_service(context.paths()));
}

std::vector<std::string> remove_service(Context& context) {
  context.caller.require_outside_run();
  if (!os::remove_service(broker_service(context.paths()))) {
    return {};
  }
  return {"The broker no longer starts at login. One that is running goes on until `cmdq stop`."};
}

}  // namespace cmdq::app
