#include "app/setup/plugin_files.hpp"

#include <algorithm>

#include "core/agents/client.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

namespace fs = std::filesystem;

// Their directory, as it is written inside a JSON or TypeScript string.
std::string programs_as_quoted() {
  const os::Path programs = os::sibling_program("cmdq").parent_path();
  return text::replace_all(text::replace_all(programs.native(), "\\", "\\\\"), "\"", "\\\"");
}

// The plugin as it is shipped finds the programs through a script, which costs more than the hook.
std::map<os::Path, std::string> plugin_files() {
  const os::Path source = os::shared_file("plugin");
  if (!fs::exists(source)) {
    throw Refusal(message("plugin_missing",
                          "the plugin is missing from {}. Run scripts/install again.",
                          source.string()));
  }

  std::map<os::Path, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(source)) {
    const os::Path name = entry.path().lexically_relative(source);
    if (entry.is_regular_file() && *name.begin() != "libexec" && *name.begin() != "tests" &&
        !name.native().starts_with(".claude-plugin/types/")) {
      files[name] = text::replace_all(os::read_file(entry, std::string::npos).value_or(""),
                                      "${CLAUDE_PLUGIN_ROOT}/libexec", programs_as_quoted());
    }
  }
  return files;
}

}  // namespace

ClientFiles::ClientFiles(const std::string& home)
    : directory(agents::client_directory(Agent::claude, home)),
      settings(directory / "settings.json"),
      backup(directory / "settings.json.cmdq-backup"),
      plugin(directory / "cmdq-plugin") {}

std::optional<std::string> ClientFiles::read(const os::Path& file) {
  constexpr std::size_t max_bytes = std::size_t{4} << 20U;
  auto text = os::read_file(file, max_bytes + 1);
  if (text && text->size() > max_bytes) {
    throw BadInput(message("client_settings_too_large",
                           "{} is over 4 MiB, and has been left as it is.", file));
  }
  return text;
}

agents::UserSettings ClientFiles::inspect() const {
  return agents::inspect_settings(read(settings).value_or(""), settings);
}

bool are_plugin_files_current(const os::Path& copy) {
  return std::ranges::all_of(plugin_files(), [&](const auto& file) {
    return os::read_file(copy / file.first, std::string::npos) == file.second;
  });
}

bool calls_this_cmdq(const os::Path& copy) {
  return text::contains(os::read_file(copy / "hooks/hooks.json", std::string::npos).value_or(""),
                        programs_as_quoted() + "/cmdq-hook");
}

void install_plugin_files(const os::Path& copy) {
  const auto files = plugin_files();
  fs::remove_all(copy);
  for (const auto& [name, content] : files) {
    fs::create_directories((copy / name).parent_path());
    os::write_file(copy / name, content);
  }
}

}  // namespace cmdq::app
