#pragma once

#include <string>
#include <vector>

#include "core/os/process.hpp"

// What Claude Code's settings files say about its login.
namespace cmdq::agents::claude {

// The setting whose command prints an API key. Here it stands among the variables.
constexpr const char* key_helper = "apiKeyHelper";

// The `env` tables, which outrank the client's environment.
struct LoginSettings {
  os::Environment of_user;  // With those that an administrator manages.
  os::Environment of_project;
};

// Each list begins with the file that ranks highest. They need not exist.
std::vector<os::Path> user_settings_files(const std::string& home);
std::vector<os::Path> project_settings_files(const os::Path& directory);
// The client rewrites this one all the time. It can have an `env` table too, which ranks lowest.
os::Path state_file(const std::string& home);

// A file that cannot be read counts as empty, as it does for the client.
LoginSettings login_settings(const std::string& home, const os::Path& directory);

std::vector<std::string> keys_in_settings(const std::string& home, const os::Path& project);

}  // namespace cmdq::agents::claude
