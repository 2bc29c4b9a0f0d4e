#include <fcntl.h>

#include <algorithm>
#include <cstdlib>

#include "cli/checks.hpp"
#include "cli/commands/commands.hpp"
#include "cli/editor.hpp"
#include "cli/json_output.hpp"
#include "core/agents/claude/rules.hpp"
#include "core/live/policy.hpp"
#include "core/os/process.hpp"
#include "core/os/socket.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

using Project = std::optional<std::string>;

// Unlike the other commands, these do not fall back on the last good settings.
config::Settings settings_in_file(Context& context, const Project& project) {
  const os::Path file = context.paths().config_file();
  const config::Config loaded = config::parse(config::read_text(file), file);
  std::ranges::for_each(loaded.warnings, note);
  return project ? loaded.for_path(*project) : loaded.global;
}

void get(Context& context, const std::string& key, const Project& project) {
  const config::Value value = config::require_setting(key).get(settings_in_file(context, project));
  if (context.json) {
    json::print_value(value);
  } else if (const auto* string = std::get_if<std::string>(&value)) {
    print(*string);
  } else {
    print(config::to_toml(value));
  }
}

void list(Context& context, const Project& project) {
  const config::Settings settings = settings_in_file(context, project);
  if (context.json) {
    json::print_settings(settings);
    return;
  }
  print("# " + context.paths().config_file().string(), Style::dim);
  for (const config::Setting& setting : config::all_settings()) {
    if (!setting.key.starts_with("keys.")) {
      print("\n# " + std::string(setting.help), Style::dim);
    } else if (setting.key == config::shortcuts.front().setting) {
      print("\n# The screen's keys. \"none\" clears one, and \"default\" restores it.", Style::dim);
    }
    print(std::string(setting.key) + " = " + config::to_toml(setting.get(settings)));
  }
}

void set(Context& context, const std::string& key, const config::List& words,
         const Project& project) {
  config::Change change = config::parse_change(key, words, project);
  if (change.setting->key == "run.allow") {
    change.value = agents::claude::checked_rules(std::get<config::List>(change.value));
  }
  // The broker has a working directory of its own.
  auto* word = std::get_if<std::string>(&change.value);
  if (change.setting->key.ends_with(".executable") && text::contains(*word, "/")) {
    *word = std::filesystem::absolute(os::expand_home(*word)).lexically_normal();
  }
  if (change.setting->key == "run.check" && !text::is_blank(*word)) {
    check_can_start(*word, project.value_or("."), context.config().global);
  }
  context.change_config({change});
  std::ranges::for_each(context.config().warnings, note);
  for (const Agent agent : all_agents) {
    if (change.value == config::Value(std::string(live::unchecked_mode(agent))) &&
        !live::has_consent_to_unchecked(context.config().global, agent)) {
      note("that mode also needs your consent, which the next `cmdq add` asks for.");
    }
  }
  if (context.json) {
    json::print_value(change.value);
  } else {
    print(std::string(change.setting->key) + " = " + config::to_toml(change.value) +
          (project ? " in " + short_path(*project) : ""));
  }
}

void edit(Context& context, const Project& project) {
  refuse_inside_a_run();
  const os::Path file = context.paths().config_file();
  if (!has_editor()) {
    throw Refusal(message("no_editor_for_settings",
                          "there is no terminal for an editor. The file is {}", file.string()));
  }
  std::filesystem::create_directories(file.parent_path());
  os::open_file(file, O_RDONLY | O_CREAT);
  const int code = run_editor(context, file);
  os::ring(context.paths().socket());
  if (code != 0) {
    throw Refusal(
        message("settings_editor_failed",
                "the editor exited with code {}. Set EDITOR to one that works; the file is {}",
                code, file.string()));
  }
  const config::Settings settings = settings_in_file(context, project);
  if (context.json) {
    json::print_settings(settings);
  }
}

}  // namespace

int config_command(Context& context, Arguments& arguments) {
  std::optional<std::string> verb;
  std::optional<std::string> key;
  config::List values;
  std::optional<std::string> directory;
  arguments.optional("ACTION", "", verb, "get KEY, set KEY VALUE…, list or edit");
  arguments.optional("KEY", "", key,
                     "Such as queue.max_auto_runs; `cmdq config list` has them all");
  arguments.rest("VALUE", values, "For a list, one argument an item; [] empties it");
  arguments.optional("-C,--repo", "DIR", directory, "This project's run.* settings");
  arguments.parse();

  const Project project = directory ? Project(parse_directory(*directory)) : std::nullopt;
  const std::string action = text::lower(verb.value_or("list"));
  if (action == "get" && key && values.empty()) {
    get(context, *key, project);
  } else if (action == "set" && key && !values.empty()) {
    set(context, *key, values, project);
  } else if (action == "list" && !key) {
    list(context, project);
  } else if (action == "edit" && !key) {
    edit(context, project);
  } else {
    throw BadInput(message("config_usage",
                           "write `cmdq config get KEY`, `cmdq config set KEY VALUE`, `cmdq config "
                           "list` or `cmdq config edit`."));
  }
  return exit_ok;
}

}  // namespace cmdq::cli
