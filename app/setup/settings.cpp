#include "app/input.hpp"
#include "app/setup/setup.hpp"
#include "app/tasks/preparing.hpp"
#include "core/engine/policy.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {

config::Settings read_settings(Context& context, const std::optional<std::string>& directory) {
  const os::Path file = context.paths().config_file();
  const config::Config loaded = config::parse(config::read_text(file), file);
  for (const Message& warning : loaded.warnings) {
    context.notice(warning);
  }
  return directory ? loaded.for_path(parse_project(context.caller, *directory)) : loaded.global;
}

config::Change set_setting(Context& context, const std::string& key, const config::List& words,
                           const std::optional<std::string>& directory) {
  const auto project =
      directory ? std::optional(parse_project(context.caller, *directory)) : std::nullopt;
  config::Change change = config::parse_change(key, words, project);
  const bool is_unchecked_mode = std::ranges::any_of(all_agents, [&](Agent agent) {
    return change.value == config::Value(std::string(engine::unchecked_mode(agent)));
  });
  if (is_unchecked_mode ||
      (change.setting->is_grave() && change.value != change.setting->default_value)) {
    context.caller.require_terminal();
  }
  if (change.setting->key == "run.allow") {
    change.value = agents::checked_rules(std::get<config::List>(change.value));
  }
  // The broker has a working directory of its own.
  auto* word = std::get_if<std::string>(&change.value);
  if (change.setting->key.ends_with(".executable") && text::contains(*word, "/")) {
    *word = context.caller.path_to(*word).lexically_normal();
  }
  if (change.setting->key == "run.check" && !text::is_blank(*word)) {
    check_can_start(context, *word, project.value_or(context.caller.path_to(".")),
                    context.settings());
  }
  context.change_config({change});
  for (const Message& warning : context.config().warnings) {
    context.notice(warning);
  }
  for (const Agent agent : all_agents) {
    if (change.value == config::Value(std::string(engine::unchecked_mode(agent))) &&
        !engine::has_consent_to_unchecked(context.settings(), agent)) {
      context.notice(
          message("consent_comes_later",
                  "that mode also needs your consent, which the next `cmdq add` asks for."));
    }
  }
  return change;
}

}  // namespace cmdq::app
