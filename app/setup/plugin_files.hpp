#pragma once

#include "core/agents/interactive/user_settings.hpp"

namespace cmdq::app {

// Claude Code's files that cmdq's plugin concerns.
struct ClientFiles {
  // Takes a CLAUDE_CONFIG_DIR; empty for the default.
  explicit ClientFiles(const std::string& home);

  // Unset if there is no such file.
  static std::optional<std::string> read(const os::Path& file);
  agents::UserSettings inspect() const;

  os::Path directory;
  os::Path settings;
  os::Path backup;
  os::Path plugin;  // cmdq's copy, which names the executables by their full paths.
};

// False if the copy is missing, or is not what install_plugin_files() would write now.
bool are_plugin_files_current(const os::Path& copy);
// Even if it is from another release.
bool calls_this_cmdq(const os::Path& copy);
void install_plugin_files(const os::Path& copy);

}  // namespace cmdq::app
