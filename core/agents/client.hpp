#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "core/language/message.hpp"
#include "core/os/paths.hpp"
#include "core/os/platform.hpp"
#include "core/os/process.hpp"
#include "core/queue/agent.hpp"

// Finding a client's program and its directory.
namespace cmdq::agents {

// What the settings say about one run.
struct Policy {
  std::string executable;
  std::vector<std::string> extra_paths;
  std::string permission_mode;  // For Codex, its sandbox.
  std::vector<std::string> allow;
  std::vector<std::string> pass_env;
  std::string env_command;
  std::chrono::seconds start_up{120};  // The longest that the client may take to start.
  bool sandbox = false;
  bool api_billing = false;
};

// CLAUDE_CONFIG_DIR or CODEX_HOME.
const char* home_variable(Agent agent);
// The home that a value of CLAUDE_CONFIG_DIR stands for. With a Keychain, each spelling of one
// directory has a login of its own, and so must be passed on as it is.
std::string claude_home(std::string_view as_set, bool spelling_counts = os::has_keychain());
// The client directory that an environment selects, in its one spelling; empty for the default.
std::string home_in(Agent agent, const os::Environment& environment);
// The directory that such a home stands for.
os::Path client_directory(Agent agent, const std::string& home);
// The other way round, for a directory that a person named.
std::string home_for(Agent agent, const os::Path& directory);

// Empty unless it is a regular file that can be read. A named pipe would hang the broker.
std::string read_clients_file(const os::Path& file);

std::string with_extra_paths(const std::string& search_path, const Policy& policy);

// The policy's executable if that is a path. Otherwise the program of that name, or the agent's, in
// the extra paths, on `search_path` or in ~/.local/bin.
std::optional<os::Path> find_client(Agent agent, const Policy& policy,
                                    const std::string& search_path);
// How to put it right when there is none.
Message how_to_install(Agent agent);

}  // namespace cmdq::agents
