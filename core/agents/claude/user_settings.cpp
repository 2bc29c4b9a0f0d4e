#include "core/agents/interactive/user_settings.hpp"

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/text/json.hpp"
#include "core/text/nesting.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view hook_call = "cmdq-hook' statusline";
constexpr std::string_view segment_option = " --segment";
constexpr std::string_view then_option = " --then ";

Json parse(std::string_view text) {
  return text::is_blank(text) ? Json::object() : Json::parse(text);
}

Json at(const Json& document, const std::string& pointer) {
  const Json::json_pointer place(pointer);
  return document.contains(place) ? document.at(place) : Json();
}

std::optional<std::string> text_at(const Json& document, const std::string& pointer) {
  const Json value = at(document, pointer);
  if (!value.is_string() || value.get_ref<const std::string&>().empty()) {
    return std::nullopt;
  }
  return value.get<std::string>();
}

std::string unquoted(std::string_view word) {
  return word.size() < 2 ? "" : text::replace_all(word.substr(1, word.size() - 2), R"('\'')", "'");
}

std::string to_command(const StatusLine& line) {
  return text::shell_quoted(line.hook_program) + " statusline" +
         std::string(line.segment ? segment_option : "") +
         (line.own_command ? std::string(then_option) + text::shell_quoted(*line.own_command) : "");
}

// Only what to_command() would have written counts as cmdq's.
std::optional<StatusLine> from_command(const std::string& command) {
  const std::size_t call = command.find(hook_call);
  if (call == std::string::npos) {
    return std::nullopt;
  }
  std::string_view rest = std::string_view(command).substr(call + hook_call.size());
  StatusLine line{.hook_program = unquoted(command.substr(0, command.find('\'', call) + 1)),
                  .segment = rest.starts_with(segment_option)};
  rest.remove_prefix(line.segment ? segment_option.size() : 0);
  if (rest.starts_with(then_option)) {
    line.own_command = unquoted(rest.substr(then_option.size()));
  }
  return to_command(line) == command ? std::optional(line) : std::nullopt;
}

bool is_by_hand(const Json& document) {
  const std::string command = text_at(document, "/statusLine/command").value_or("");
  return !from_command(command) && text::contains(command, "cmdq-hook");
}

void remove_entry(Json& document, const Json& backup, const char* section, const char* name) {
  if (document.contains(section) && document[section].is_object() &&
      document[section].erase(name) > 0 && document[section].empty() && !backup.contains(section)) {
    document.erase(section);
  }
}

Json parse_checked(std::string_view text, const os::Path& file) {
  const auto refusal = [&](std::string_view cause) {
    return BadInput(
        message("settings_unreadable",
                "{} cannot be read ({}), and has been left as it is. Fix it, then try again.",
                file.string(), cause));
  };
  if (const auto excess = text::excess_nesting_in_json(text)) {
    throw refusal(*excess);
  }
  try {
    Json document = parse(text);
    for (const std::string section : {"statusLine", "enabledPlugins", "extraKnownMarketplaces"}) {
      if (const Json value = at(document, "/" + section); !value.is_object() && !value.is_null()) {
        throw refusal(section + " is not an object");
      }
    }
    if (!document.is_object()) {
      throw refusal("it is not a JSON object");
    }
    return document;
  } catch (const Json::exception& error) {
    const std::string_view complaint = error.what();
    throw refusal(complaint.substr(complaint.find("] ") + 2));
  }
}

// A folder or, if the person has added the repository by hand, its address.
std::optional<std::string> marketplace_in(const Json& document) {
  for (const std::string key : {"path", "url", "repo"}) {
    if (auto place = text_at(document, "/extraKnownMarketplaces/cmdq/source/" + key)) {
      return place;
    }
  }
  return std::nullopt;
}

}  // namespace

UserSettings inspect_settings(std::string_view text, const os::Path& file) {
  const Json document = parse_checked(text, file);
  const auto command = text_at(document, "/statusLine/command");
  UserSettings settings{
      .status_line = from_command(command.value_or("")),
      .own_command = command,
      .marketplace_path = marketplace_in(document),
      .plugin_enabled = at(document, std::string("/enabledPlugins/") + plugin_id) == true,
      .hooks_disabled = at(document, "/disableAllHooks") == true};
  if (settings.status_line) {
    settings.own_command = settings.status_line->own_command;
  }
  settings.status_line_by_hand = is_by_hand(document);
  if (const Json environment = at(document, "/env"); environment.is_object()) {
    for (const auto& variable : environment.items()) {
      settings.environment_names.push_back(variable.key());
    }
  }
  return settings;
}

std::string with_cmdq(std::string_view text, const StatusLine& line,
                      const os::Path& plugin_directory) {
  Json document = parse(text);
  if (at(document, "/statusLine").is_null()) {
    // Claude redraws only after a reply, and the countdowns and the queue move on between those.
    document["statusLine"] = {{"type", "command"}, {"command", ""}, {"refreshInterval", 10}};
  }
  if (!is_by_hand(document)) {
    document["statusLine"]["command"] = to_command(line);
  }
  document["extraKnownMarketplaces"][marketplace_name] = {
      {"source", {{"source", "directory"}, {"path", plugin_directory}}}};
  document["enabledPlugins"][plugin_id] = true;
  return document.dump(2) + '\n';
}

std::optional<std::string> without_cmdq(std::string_view text,
                                        const std::optional<std::string>& backup) {
  Json document = parse(text);
  const Json before = text::is_blank(backup.value_or(""))
                          ? Json::object()
                          : Json::parse(text::mended_json(backup.value_or("")), nullptr, false);
  if (const auto line = from_command(text_at(document, "/statusLine/command").value_or(""))) {
    if (line->own_command) {
      document["statusLine"]["command"] = *line->own_command;
    } else {
      document.erase("statusLine");
    }
  } else if (is_by_hand(document) && backup && before.contains("statusLine")) {
    document["statusLine"] = before.at("statusLine");
  } else if (is_by_hand(document) && backup) {
    document.erase("statusLine");
  }
  remove_entry(document, before, "enabledPlugins", plugin_id);
  remove_entry(document, before, "extraKnownMarketplaces", marketplace_name);
  return document == before ? backup : document.dump(2) + '\n';
}

std::string first_run_answers(const std::vector<std::string>& trusted) {
  nlohmann::json answers{{"hasCompletedOnboarding", true}};
  for (const std::string& folder : trusted) {
    answers["projects"][folder]["hasTrustDialogAccepted"] = true;
  }
  return answers.dump();
}

bool is_plugin_installed(const os::Path& client_directory) {
  const auto record =
      os::read_file(client_directory / "plugins/installed_plugins.json", std::size_t{16} << 20U);
  return !at(Json::parse(text::mended_json(record.value_or("")), nullptr, false),
             std::string("/plugins/") + plugin_id)
              .empty();
}

}  // namespace cmdq::agents
