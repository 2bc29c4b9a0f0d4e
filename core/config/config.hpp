#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/config/settings.hpp"
#include "core/os/paths.hpp"

namespace cmdq::config {

struct Config {
  Settings global = default_settings();
  std::map<std::string, Settings> projects;  // Each is `global` with the project's overrides.
  std::set<std::string_view> keys_in_file;   // Outside the project tables.
  std::map<std::string, std::string> modes;  // Only those in the file. The global one is under "/".
  std::vector<Message> warnings;             // What was clamped or ignored.

  const Settings& for_path(const std::string& path) const;
};

// Both throw std::invalid_argument, naming the file and the line or limit. A missing file is empty.
std::string read_text(const os::Path& file);
Config parse(std::string_view text, const os::Path& file);

// A copy of the last text that was put to use, so that a later typo never resets the settings.
void keep_as_last_good(const os::Paths& paths, std::string_view text);
std::optional<Config> load_last_good(const os::Paths& paths);

}  // namespace cmdq::config
