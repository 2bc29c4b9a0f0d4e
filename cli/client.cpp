#include "cli/client.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>

#include "core/agents/claude/session_file.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace fs = std::filesystem;
namespace claude = agents::claude;
namespace {

// The plugin as it is shipped finds the programs through a script, which costs more than the hook.
std::map<os::Path, std::string> plugin_files() {
  const os::Path programs = os::sibling_program("cmdq").parent_path();
  const os::Path source = programs.parent_path() / "share/cmdq/plugin";
  if (!fs::exists(source)) {
    throw std::runtime_error("the plugin is missing from " + source.string() +
                             ". Run scripts/install again.");
  }
  const std::string quotable =
      text::replace_all(text::replace_all(programs.native(), "\\", "\\\\"), "\"", "\\\"");
  std::map<os::Path, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(source)) {
    const os::Path name = entry.path().lexically_relative(source);
    if (entry.is_regular_file() && *name.begin() != "libexec") {
      files[name] = text::replace_all(os::read_file(entry, std::string::npos).value_or(""),
                                      "${CLAUDE_PLUGIN_ROOT}/libexec", quotable);
    }
  }
  return files;
}

std::vector<std::string> variables_set_by(const os::Path& file) {
  try {
    return claude::inspect_settings(read_settings(file).value_or(""), file).environment_names;
  } catch (const std::exception&) {
    return {};  // Claude could not read it either.
  }
}

}  // namespace

claude::Policy client_policy(Context& context) {
  const config::Settings& settings = context.config().global;
  return {.executable = settings.claude_executable,
          .extra_paths = settings.claude_extra_paths,
          .pass_env = settings.pass_env,
          .api_billing = settings.api_billing};
}

std::optional<os::Path> find_client(Context& context) {
  return claude::find_client(client_policy(context), os::env("PATH").value_or(""));
}

std::string run_client(Context& context, std::vector<std::string> arguments) {
  const auto client = find_client(context);
  if (!client) {
    throw std::runtime_error(
        "Claude Code was not found. Install it, or name it with `cmdq config set claude.executable "
        "PATH`.");
  }
  const std::string shown = "`claude " + text::join(arguments, " ") + "`";
  arguments.insert(arguments.begin(), *client);
  os::Command command{.argv = std::move(arguments), .environment = os::current_environment()};
  if (const std::string home = client_home(); !home.empty()) {
    command.environment["CLAUDE_CONFIG_DIR"] = home;  // It may have been relative.
  }
  const os::Finished finished = os::run(command);
  if (finished.code != 0) {
    throw std::runtime_error(shown +
                             " failed: " + text::one_line(finished.out + " " + finished.err));
  }
  return finished.out;
}

os::Environment environment_for_broker() {
  os::Environment environment = os::current_environment();
  if (!os::env("CLAUDE_PID")) {
    return environment;
  }
  const std::set<std::string> finds_the_queue{
      "HOME", "PATH", "CMDQ_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "CLAUDE_CONFIG_DIR"};
  // A tool, unlike a hook, is not told the project, and may have moved below it.
  for (os::Path directory = os::env("CLAUDE_PROJECT_DIR").value_or(fs::current_path());
       directory.has_relative_path(); directory = directory.parent_path()) {
    for (const char* name : {".claude/settings.json", ".claude/settings.local.json"}) {
      for (const std::string& variable : variables_set_by(directory / name)) {
        if (!finds_the_queue.contains(variable)) {
          environment.erase(variable);
        }
      }
    }
  }
  return environment;
}

std::string client_home() {
  return claude::home_in(os::current_environment());
}

ClientFiles client_files() {
  const os::Path directory = claude::client_directory(client_home());
  return {.directory = directory,
          .settings = directory / "settings.json",
          .backup = directory / "settings.json.cmdq-backup",
          .plugin = directory / "cmdq-plugin"};
}

std::optional<std::string> read_settings(const os::Path& file) {
  return os::read_file(file, std::string::npos);
}

bool are_plugin_files_current(const os::Path& copy) {
  return std::ranges::all_of(plugin_files(), [&](const auto& file) {
    return os::read_file(copy / file.first, std::string::npos) == file.second;
  });
}

void install_plugin_files(const os::Path& copy) {
  const auto files = plugin_files();
  fs::remove_all(copy);
  for (const auto& [name, content] : files) {
    fs::create_directories((copy / name).parent_path());
    os::write_file(copy / name, content);
  }
}

}  // namespace cmdq::cli
