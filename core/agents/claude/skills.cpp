#include "core/agents/interactive/skills.hpp"

#include <map>

#include "core/agents/json_fields.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents {
namespace {

namespace fs = std::filesystem;
using Found = std::map<std::string, Skill>;

std::string start_of(const os::Path& file, std::size_t max_bytes) {
  try {
    return fs::is_regular_file(file) ? os::read_file(file, max_bytes).value_or("") : "";
  } catch (const std::system_error&) {
    return "";  // One that cannot be read only goes without its description.
  }
}

std::string description_in(const os::Path& file) {
  constexpr std::string_view name = "description:";
  for (const std::string& line : text::split(start_of(file, 4096), '\n')) {
    if (line.starts_with(name)) {
      const std::string_view value = text::trim(std::string_view(line).substr(name.size()));
      const bool is_quoted = value.size() > 1 && value.front() == value.back() &&
                             (value.front() == '"' || value.front() == '\'');
      return std::string(is_quoted ? value.substr(1, value.size() - 2) : value);
    }
  }
  return "";
}

void gather(Found& found, const os::Path& root, SkillSource source, const std::string& prefix) {
  const auto add = [&](const std::string& name, const os::Path& file) {
    found.try_emplace(prefix + name, Skill{prefix + name, source, description_in(file)});
  };
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(root / "skills", missing)) {
    if (fs::exists(entry.path() / "SKILL.md", missing)) {
      add(entry.path().filename(), entry.path() / "SKILL.md");
    }
  }
  for (const auto& entry : fs::recursive_directory_iterator(
           root / "commands", fs::directory_options::skip_permission_denied, missing)) {
    if (entry.path().extension() == ".md") {
      const os::Path name = entry.path().lexically_relative(root / "commands").replace_extension();
      add(text::replace_all(name.native(), "/", ":"), entry.path());
    }
  }
}

nlohmann::json document_in(const os::Path& file) {
  return parse_json(start_of(file, std::size_t{1} << 20U));
}

}  // namespace

std::vector<Skill> find_skills(const os::Path& client_directory, const os::Path& project) {
  Found found;
  gather(found, client_directory, SkillSource::user, "");
  gather(found, project / ".claude", SkillSource::project, "");

  nlohmann::json enabled = nlohmann::json::object();
  for (const os::Path& file :
       {client_directory / "settings.json", project / ".claude/settings.json",
        project / ".claude/settings.local.json"}) {
    if (const nlohmann::json settings = document_in(file);
        field(settings, "enabledPlugins").is_object()) {
      enabled.update(field(settings, "enabledPlugins"));
    }
  }
  const nlohmann::json installed = document_in(client_directory / "plugins/installed_plugins.json");
  for (const auto& plugin : field(installed, "plugins").items()) {
    const std::string& id = plugin.key();
    for (const nlohmann::json& copy : plugin.value()) {
      // cmdq's own commands mean nothing in a queued run.
      if (field(enabled, id.c_str()) == true && !id.starts_with("cmdq@") &&
          !text_field(copy, "installPath").empty()) {
        gather(found, text_field(copy, "installPath"), SkillSource::plugin,
               id.substr(0, id.find('@')) + ':');
      }
    }
  }
  std::vector<Skill> skills;
  skills.reserve(found.size());
  for (auto& [name, skill] : found) {
    skills.push_back(std::move(skill));
  }
  return skills;
}

}  // namespace cmdq::agents
