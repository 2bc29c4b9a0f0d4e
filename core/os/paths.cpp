#include "core/os/paths.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/os/platform.hpp"

namespace cmdq::os {
namespace fs = std::filesystem;
namespace {

Path base_directory(const char* variable, const char* under_home) {
  const auto chosen = env(variable);
  return chosen && chosen->starts_with('/') ? Path(*chosen) : home_directory() / under_home;
}

}  // namespace

std::optional<std::string> env(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') {
    return std::nullopt;
  }
  return value;
}

Path home_directory() {
  if (const auto directory = env("HOME")) {
    return *directory;
  }
  throw Refusal(
      message("no_home", "HOME is not set. Set it, or set CMDQ_HOME to a directory for cmdq."));
}

Path user_config_directory() {
  return base_directory("XDG_CONFIG_HOME", ".config");
}

Path expand_home(std::string_view path) {
  if (path == "~" || path.starts_with("~/")) {
    return home_directory().concat(path.substr(1));
  }
  return path;
}

std::string short_path(const std::string& path) {
  const std::string home = env("HOME").value_or("/");
  return (path + '/').starts_with(home + '/') ? "~" + path.substr(home.size()) : path;
}

Path one_spelling(const Path& directory) {
  const Path resolved = fs::weakly_canonical(fs::absolute(directory));
  return resolved.has_filename() ? resolved : resolved.parent_path();
}

Path lasting_name(const Path& programs) {
  const Path formula = programs.parent_path().parent_path();
  return formula.parent_path().filename() == "Cellar"
             ? formula.parent_path().parent_path() / "opt" / formula.filename() / "bin"
             : programs;
}

Path sibling_program(std::string_view name) {
  return lasting_name(own_executable().parent_path()) / name;
}

Path shared_file(std::string_view name) {
  const Path beside = sibling_program("cmdq").parent_path().parent_path() / "share/cmdq";
  // ~/.local/bin may be a link to a folder elsewhere, as among dotfiles.
  return (fs::exists(beside) ? beside : home_directory() / ".local/share/cmdq") / name;
}

std::optional<Path> find_program(std::string_view name, std::string_view search_path) {
  while (!search_path.empty()) {
    const auto end = std::min(search_path.find(':'), search_path.size());
    Path candidate = Path(search_path.substr(0, end)) / name;
    std::error_code unreadable;
    // A relative entry would mean whatever the project directory happens to hold.
    if (candidate.is_absolute() && fs::is_regular_file(candidate, unreadable) &&
        ::access(candidate.c_str(), X_OK) == 0) {
      return candidate;
    }
    search_path.remove_prefix(std::min(end + 1, search_path.size()));
  }
  return std::nullopt;
}

void RunFiles::remove_logs() const {
  for (const Path& file : {log, error_log}) {
    fs::remove(file);
    fs::remove(file.string() + ".gz");
  }
  fs::remove(trees);
}

void RunFiles::remove_scratch() const {
  for (const Path& file : {prompt, lifeline, exit_status, schema}) {
    fs::remove(file);
  }
}

Paths Paths::from_environment() {
  if (const auto chosen = env("CMDQ_HOME")) {
    const Path directory = one_spelling(expand_home(*chosen));
    return {.config_dir = directory, .state_dir = directory};
  }
  return {.config_dir = user_config_directory() / "cmdq",
          .state_dir = base_directory("XDG_STATE_HOME", ".local/state") / "cmdq"};
}

void Paths::create_state_directories() const {
  for (const Path& directory : {state_dir, logs(), state_dir / "runs"}) {
    make_private_directory(directory);
  }
}

RunFiles Paths::usage_check(const std::string& account) const {
  const std::string stem = state_dir / "runs" / ("usage-" + account);
  return {.log = stem + ".jsonl",
          .error_log = stem + ".err",
          .prompt = stem + ".prompt",
          .lifeline = stem + ".lifeline",
          .exit_status = stem + ".exit"};
}

RunFiles Paths::run(std::int64_t number) const {
  const std::string name = std::to_string(number);
  return {.log = logs() / (name + ".jsonl"),
          .error_log = logs() / (name + ".err"),
          .trees = logs() / (name + ".trees"),
          .prompt = state_dir / "runs" / (name + ".prompt"),
          .lifeline = state_dir / "runs" / (name + ".lifeline"),
          .exit_status = state_dir / "runs" / (name + ".exit"),
          .schema = state_dir / "runs" / (name + ".schema")};
}

}  // namespace cmdq::os
