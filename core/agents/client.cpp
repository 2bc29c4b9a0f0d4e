#include "core/agents/client.hpp"

#include "core/text/text.hpp"

namespace cmdq::agents {

const char* home_variable(Agent agent) {
  return traits_of(agent).home_variable;
}

std::string claude_home(std::string_view as_set, bool spelling_counts) {
  return as_set.empty() || (spelling_counts && as_set.starts_with('/'))
             ? std::string(as_set)
             : os::one_spelling(as_set).string();
}

std::string home_in(Agent agent, const os::Environment& environment) {
  const auto chosen = environment.find(home_variable(agent));
  if (chosen == environment.end() || chosen->second.empty()) {
    return "";
  }
  // Claude looks for its login elsewhere once the variable is set, even to the usual directory.
  return agent == Agent::claude ? claude_home(chosen->second) : home_for(agent, chosen->second);
}

os::Path client_directory(Agent agent, const std::string& home) {
  return home.empty() ? os::home_directory() / ("." + std::string(name_of(agent))) : os::Path(home);
}

std::string home_for(Agent agent, const os::Path& directory) {
  const os::Path home = os::one_spelling(directory);
  if (os::env("HOME") && home == os::one_spelling(client_directory(agent, ""))) {
    return "";
  }
  return agent == Agent::claude ? claude_home(directory.native()) : home.string();
}

std::string read_clients_file(const os::Path& file) {
  constexpr std::size_t max_bytes = std::size_t{16} << 20U;
  try {
    return std::filesystem::is_regular_file(file) ? os::read_file(file, max_bytes).value_or("")
                                                  : "";
  } catch (const std::system_error&) {
    return "";
  }
}

std::string with_extra_paths(const std::string& search_path, const Policy& policy) {
  std::string path;
  for (const std::string& directory : policy.extra_paths) {
    path.append(os::expand_home(directory)).append(":");
  }
  return path + search_path;
}

std::optional<os::Path> find_client(Agent agent, const Policy& policy,
                                    const std::string& search_path) {
  const std::string& executable = policy.executable;
  if (text::contains(executable, "/")) {
    const os::Path path = os::expand_home(executable);
    return os::find_program(path.filename().native(), path.parent_path().native());
  }
  return os::find_program(
      executable.empty() ? name_of(agent) : executable,
      with_extra_paths(search_path, policy) + ":" + os::env("HOME").value_or("") + "/.local/bin");
}

Message how_to_install(Agent agent) {
  return message("how_to_install",
                 "Install {}, or name it with `cmdq config set {}.executable PATH`",
                 title_of(agent), name_of(agent));
}

}  // namespace cmdq::agents
