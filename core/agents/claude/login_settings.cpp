#include "core/agents/claude/login_settings.hpp"

#include <algorithm>
#include <array>

#include "core/agents/client.hpp"
#include "core/agents/json_fields.hpp"
#include "core/agents/variables.hpp"
#include "core/os/paths.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents::claude {
namespace {

os::Environment variables_in(const std::vector<os::Path>& files) {
  os::Environment variables;
  for (const os::Path& file : files) {
    const std::string content = read_clients_file(file);
    // The client's file of state can be large, and seldom has any of this.
    constexpr std::array signs{key_helper, "ANTHROPIC_", "CLAUDE_CODE_", "_PROXY",
                               "_proxy",   "_CERT",      "_CA_"};
    if (std::ranges::none_of(signs,
                             [&](const char* sign) { return text::contains(content, sign); })) {
      continue;
    }
    const auto settings = parse_json(text::without_bom(content));
    if (field(settings, key_helper).is_string()) {
      variables.emplace(key_helper, text_field(settings, key_helper));
    }
    if (const nlohmann::json& table = field(settings, "env"); table.is_object()) {
      for (const auto& [name, value] : table.items()) {
        if (value.is_primitive()) {
          variables.emplace(name, value.is_string() ? value.get<std::string>() : value.dump());
        }
      }
    }
  }
  return variables;
}

// The checkout that a linked worktree belongs to; otherwise `root` itself.
os::Path main_checkout(const os::Path& root) {
  constexpr std::string_view label = "gitdir: ";
  const std::string link = read_clients_file(root / ".git");
  const std::size_t end = link.rfind("/.git/worktrees/");
  return link.starts_with(label) && end != std::string::npos
             ? root / link.substr(label.size(), end - label.size())
             : root;
}

}  // namespace

std::vector<os::Path> user_settings_files(const std::string& home) {
  std::vector<os::Path> files;
  for (const os::Path managed : {"/etc/claude-code", "/Library/Application Support/ClaudeCode"}) {
    const auto first = std::ssize(files);
    std::error_code none;
    for (const auto& entry :
         std::filesystem::directory_iterator(managed / "managed-settings.d", none)) {
      files.push_back(entry.path());
    }
    std::sort(files.begin() + first, files.end(), std::greater());
    files.push_back(managed / "managed-settings.json");
  }
  files.push_back(client_directory(Agent::claude, home) / "settings.json");
  return files;
}

os::Path state_file(const std::string& home) {
  return (home.empty() ? os::home_directory() : os::Path(home)) / ".claude.json";
}

std::vector<os::Path> project_settings_files(const os::Path& directory) {
  std::vector<os::Path> files{directory / ".claude/settings.local.json"};
  // The client shares the local settings among a repository's folders and worktrees.
  for (os::Path each = directory; each.has_relative_path(); each = each.parent_path()) {
    if (std::error_code unreadable; std::filesystem::exists(each / ".git", unreadable)) {
      files.insert(files.begin(), main_checkout(each) / ".claude/settings.local.json");
      break;
    }
  }
  files.push_back(directory / ".claude/settings.json");
  return files;
}

LoginSettings login_settings(const std::string& home, const os::Path& directory) {
  std::vector<os::Path> users_files = user_settings_files(home);
  users_files.push_back(state_file(home));
  return {.of_user = variables_in(users_files),
          .of_project = variables_in(project_settings_files(directory))};
}

std::vector<std::string> keys_in_settings(const std::string& home, const os::Path& project) {
  const LoginSettings settings = login_settings(home, project);
  std::vector<std::string> found;
  for (const auto& [variables, place] : {std::pair(settings.of_user, " in your settings"),
                                         {settings.of_project, " in this project's settings"}}) {
    for (const std::string& name : billed_variables_in(variables, Agent::claude)) {
      found.push_back(name + place);
    }
    if (os::value_in(variables, key_helper)) {
      found.push_back(std::string(key_helper) + place);
    }
  }
  return found;
}

}  // namespace cmdq::agents::claude
