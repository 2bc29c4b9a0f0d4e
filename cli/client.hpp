#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/context.hpp"
#include "core/agents/claude/command.hpp"
#include "core/agents/claude/user_settings.hpp"

// Claude Code as this shell would run it.
namespace cmdq::cli {

agents::claude::Policy client_policy(Context& context);
std::optional<os::Path> find_client(Context& context);
// Throws, with what it printed, if it cannot be found or fails.
std::string run_client(Context& context, std::vector<std::string> arguments);

// This process's environment. Inside Claude, that is less what the project's settings put there,
// since a broker would carry it into every other project.
os::Environment environment_for_broker();

// This shell's CLAUDE_CONFIG_DIR; empty for the default.
std::string client_home();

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
void install_plugin_files(const os::Path& copy);

}  // namespace cmdq::cli
