#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/os/files.hpp"

// Claude's settings.json, as text in and text out. All that is not cmdq's keeps its value and its
// place. Text that does not parse throws std::invalid_argument.
namespace cmdq::agents {

constexpr const char* plugin_id = "cmdq@cmdq";
constexpr const char* marketplace_name = "cmdq";

// cmdq's entry for `statusLine`. The user's own command lives on inside it, as an argument.
struct StatusLine {
  std::string hook_program;
  std::optional<std::string> own_command;
  bool segment = false;

  bool operator==(const StatusLine&) const = default;
};

struct UserSettings {
  std::optional<StatusLine> status_line;  // Unset if it is not cmdq's.
  bool status_line_by_hand = false;       // It calls cmdq-hook in a way that the user wrote.
  std::optional<std::string> own_command;
  std::optional<std::string> marketplace_path;
  bool plugin_enabled = false;
  bool hooks_disabled = false;
  std::vector<std::string> environment_names;  // What its `env` sets.

  bool mentions_cmdq() const { return status_line || marketplace_path || plugin_enabled; }
};

UserSettings inspect_settings(std::string_view text, const os::Path& file);

// A status line that calls cmdq-hook by hand is left as it is.
std::string with_cmdq(std::string_view text, const StatusLine& line,
                      const os::Path& plugin_directory);

// Exactly `backup`, unless the user has changed something since. Unset if there was no file then
// and nothing is left now.
std::optional<std::string> without_cmdq(std::string_view text,
                                        const std::optional<std::string>& backup);

// A .claude.json with which a throwaway home starts in those folders with no dialog.
std::string first_run_answers(const std::vector<std::string>& trusted);

// By the client's own record, which is apart from the settings.
bool is_plugin_installed(const os::Path& client_directory);

}  // namespace cmdq::agents
