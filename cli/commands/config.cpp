#include <fcntl.h>

#include "cli/text_input.hpp"
#include "core/os/socket.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

void print_settings(const Printer& out, const config::Settings& settings, const os::Path& file) {
  out.line("# " + file.string(), Style::dim);
  for (const config::Setting& setting : config::all_settings()) {
    if (!setting.key.starts_with("keys.")) {
      out.advise("\n# " + std::string(setting.help), Style::dim);
    } else if (setting.key == config::shortcuts.front().setting) {
      out.line("\n# The screen's keys. \"none\" clears one, and \"default\" restores it.",
               Style::dim);
    }
    out.line(std::string(setting.key) + " = " + config::to_toml(setting.get(settings)));
  }
}

void edit_settings_file(Invocation& in) {
  in.context().caller.require_outside_run();
  const os::Path file = in.context().paths().config_file();
  if (!has_editor()) {
    throw Refusal(message("no_editor_for_settings",
                          "there is no terminal for an editor. The file is {}", file));
  }
  std::filesystem::create_directories(file.parent_path());
  os::open_file(file, O_RDONLY | O_CREAT);
  const int code = run_editor(in, file);
  os::ring(in.context().paths().socket());
  if (code != 0) {
    throw Refusal(
        message("settings_editor_failed",
                "the editor exited with code {}. Set EDITOR to one that works; the file is {}",
                code, file));
  }
}

}  // namespace

int config_command(Invocation& in) {
  std::optional<std::string> verb;
  std::optional<std::string> key;
  config::List values;
  std::optional<std::string> directory;
  in.optional("ACTION", "", verb, "get KEY, set KEY VALUE…, list or edit");
  in.optional("KEY", "", key, "Such as queue.max_auto_runs; `cmdq config list` has them all");
  in.rest("VALUE", values, "For a list, one argument an item; [] empties it");
  in.optional("-C,--repo", "DIR", directory, "This project's run.* settings");
  in.parse();

  const std::string action = text::lower(verb.value_or("list"));
  if (action == "get" && key && values.empty()) {
    const config::Value value =
        config::require_setting(*key).get(in.call(app::read_settings, directory));
    const auto* string = std::get_if<std::string>(&value);
    return in.show(api::JsonWriter::of_value(value),
                   [&] { in.out.line(string != nullptr ? *string : config::to_toml(value)); });
  }
  if (action == "set" && key && !values.empty()) {
    const config::Change change = in.call(app::set_setting, *key, values, directory);
    return in.show(change, [&] {
      in.out.line(std::string(change.setting->key) + " = " + config::to_toml(change.value) +
                  (change.project ? " in " + os::short_path(*change.project) : ""));
    });
  }
  if (key || (action != "list" && action != "edit")) {
    throw BadInput(message("config_usage",
                           "write `cmdq config get KEY`, `cmdq config set KEY VALUE`, `cmdq config "
                           "list` or `cmdq config edit`."));
  }
  if (action == "edit") {
    edit_settings_file(in);
  }
  const config::Settings settings = in.call(app::read_settings, directory);
  return in.show(settings, [&] {
    if (action == "list") {
      print_settings(in.out, settings, in.context().paths().config_file());
    }
  });
}

}  // namespace cmdq::cli
