#include "app/tasks/completion.hpp"

#include "core/agents/client.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {

std::vector<Suggestion> complete_path(const Caller& caller, const os::Path& base,
                                      const std::string& typed, bool only_folders) {
  constexpr std::size_t most = 2000;
  const std::string folder = typed.substr(0, typed.rfind('/') + 1);
  const std::string start = text::folded(typed.substr(folder.size()));
  std::vector<Suggestion> found;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(
           folder.starts_with("~/") ? caller.path_to(folder) : base / folder, unreadable)) {
    const bool is_folder = entry.is_directory(unreadable);
    const std::string name = entry.path().filename().string() + (is_folder ? "/" : "");
    if ((is_folder || !only_folders) && (!name.starts_with('.') || start.starts_with('.')) &&
        text::is_utf8(name) && text::folded(name).starts_with(start)) {
      found.push_back({.value = folder + name, .label = name});
    }
    if (found.size() == most) {
      break;
    }
  }
  std::ranges::sort(found, [](const Suggestion& a, const Suggestion& b) {
    return a.label.ends_with('/') != b.label.ends_with('/') ? a.label.ends_with('/')
                                                            : a.label < b.label;
  });
  return found;
}

std::vector<Suggestion> complete_mention(const Caller& caller, const os::Path& project,
                                         const std::string& typed) {
  std::vector<Suggestion> files = complete_path(caller, project, typed, false);
  for (Suggestion& file : files) {
    // A folder is left open, to go on into it.
    const bool has_space = text::contains(file.value, " ");
    const bool is_complete = has_space || !file.value.ends_with('/');
    file.value = (has_space ? "@\"" : "@") +
                 file.value.append(has_space ? "\"" : "").append(is_complete ? " " : "");
  }
  return files;
}

std::vector<Suggestion> complete_skill(const std::vector<agents::Skill>& skills,
                                       const std::string& typed) {
  const std::array sources{phrase("Project"), phrase("User"), phrase("Plugin")};
  std::vector<Suggestion> found;
  for (const agents::Skill& skill : skills) {
    if (text::contains(text::folded(skill.name), text::folded(typed))) {
      found.push_back({'/' + skill.name + ' ', '/' + skill.name, skill.description,
                       sources.at(static_cast<std::size_t>(skill.source))});
    }
  }
  std::ranges::stable_partition(
      found, [&](const Suggestion& each) { return each.label.starts_with('/' + typed); });
  return found;
}

std::vector<Suggestion> complete_word(Context& context, const std::string& directory,
                                      const std::string& word, bool is_folder) {
  const os::Path project = context.caller.path_to(directory);
  std::vector<Suggestion> found;
  if (is_folder) {
    found = complete_path(context.caller, project, word, true);
  } else if (word.starts_with('@')) {
    found = complete_mention(context.caller, project, word.substr(1));
  } else if (word.starts_with('/')) {
    found = complete_skill(
        agents::find_skills(
            agents::client_directory(Agent::claude, context.caller.client_home(Agent::claude)),
            project),
        word.substr(1));
  }
  found.resize(std::min<std::size_t>(found.size(), 20));
  return found;
}

}  // namespace cmdq::app
