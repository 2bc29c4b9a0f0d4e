#include "app/caller.hpp"

#include "core/agents/environment.hpp"
#include "core/agents/interactive/user_settings.hpp"
#include "core/language/refusal.hpp"

namespace cmdq::app {
namespace {

std::vector<std::string> variables_set_by(const os::Path& file) {
  try {
    return agents::inspect_settings(agents::read_clients_file(file), file).environment_names;
  } catch (const std::exception&) {
    return {};  // Claude could not read it either.
  }
}

}  // namespace

Caller Caller::in(os::Path directory, os::Environment environment) {
  Caller caller{.directory = std::move(directory), .environment = std::move(environment)};
  if (caller.variable(agents::run_variable)) {
    caller.role = Role::run;
  } else if (caller.variable("CLAUDECODE") || caller.variable("CODEX_THREAD_ID")) {
    caller.role = Role::session;
  }
  return caller;
}

void Caller::require_outside_run() const {
  if (is_run()) {
    throw Refusal(message("inside_a_run",
                          "from inside a run, cmdq only reads and takes a plain `add --todo`. Say "
                          "in your reply what else should be changed."));
  }
}

void Caller::require_person() const {
  if (!is_person()) {
    throw Refusal(message("only_a_person",
                          "only a person can do that, from their own shell or with /q. `cmdq tell` "
                          "proposes a message to them."));
  }
}

void Caller::require_terminal() const {
  if (is_remote) {
    throw Refusal(message(
        "only_at_a_terminal",
        "consent to billing, or to runs that nothing checks, is given only at a terminal."));
  }
}

void Caller::require_consent(const Message& consequence) const {
  if (!agrees_to_everything && std::ranges::count(consents, consequence) == 0) {
    throw NeedsConsent(consequence);
  }
}

std::optional<std::string> Caller::variable(const std::string& name) const {
  return os::value_in(environment, name);
}

os::Path Caller::path_to(std::string_view typed) const {
  const auto home = variable("HOME");
  return home && (typed == "~" || typed.starts_with("~/")) ? os::Path(*home).concat(typed.substr(1))
                                                           : directory / typed;
}

std::string Caller::client_home(Agent agent) const {
  return agents::home_in(agent, environment);
}

os::Environment Caller::environment_for_runs() const {
  os::Environment kept = environment;
  if (!variable("CLAUDE_PID") && !variable("CLAUDE_PROJECT_DIR")) {
    return kept;
  }
  const std::set<std::string> finds_the_queue{
      "HOME", "PATH", "CMDQ_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "CLAUDE_CONFIG_DIR"};
  // A tool, unlike a hook, is not told the project, and may have moved below it.
  for (os::Path place = variable("CLAUDE_PROJECT_DIR").value_or(directory);
       place.has_relative_path(); place = place.parent_path()) {
    for (const char* file : {".claude/settings.json", ".claude/settings.local.json"}) {
      for (const std::string& name : variables_set_by(place / file)) {
        if (!finds_the_queue.contains(name)) {
          kept.erase(name);
        }
      }
    }
  }
  return kept;
}

}  // namespace cmdq::app
