#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/context.hpp"
#include "core/agents/adapter.hpp"
#include "core/agents/claude/user_settings.hpp"

// The clients as this shell would run them.
namespace cmdq::cli {

// Unset if the client cannot be found.
std::optional<agents::Setup> client_setup(Context& context, Agent agent);
// Warns if its client is missing, its key is withheld, or another process has its session open.
void warn_of_what_will_delay(Context& context, const Task& task);
// Throws, with what it printed, if it cannot be found or fails.
std::string run_client(Context& context, Agent agent, std::vector<std::string> arguments);

// This process's environment. Inside Claude, that is less what the project's settings put there,
// since a broker would carry it into every other project.
os::Environment environment_for_broker();

// This shell's CLAUDE_CONFIG_DIR or CODEX_HOME; empty for the default.
std::string client_home(Agent agent);

// Claude Code's.
struct ClientFiles {
  os::Path directory;
  os::Path settings;
  os::Path backup;
  os::Path plugin;  // cmdq's copy, which names the executables by their full paths.
};
ClientFiles client_files();
// Unset if there is no such file.
std::optional<std::string> read_settings(const os::Path& file);

// False if the copy is missing, or is not what install_plugin_files() would write now.
bool are_plugin_files_current(const os::Path& copy);
// Even if it is from another release.
bool calls_this_cmdq(const os::Path& copy);
void install_plugin_files(const os::Path& copy);

}  // namespace cmdq::cli
