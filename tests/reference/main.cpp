// write-reference DIRECTORY [--check]
//
// Writes commands.md, settings.md and api.md from the declarations, or only says which of them
// differ.

#include <iostream>

#include "api/shapes.hpp"
#include "cli/commands/commands.hpp"
#include "core/config/edit.hpp"
#include "core/text/text.hpp"

namespace cmdq {
namespace {

using api::Json;

const std::string generated =
    "<!-- scripts/reference writes this page from the source. Change it there. -->\n";

std::string code(std::string_view words) {
  return '`' + std::string(words) + '`';
}

std::string row(const std::vector<std::string>& cells) {
  std::string line = "|";
  for (const std::string& cell : cells) {
    line += ' ' + text::replace_all(cell, "|", "\\|") + " |";
  }
  return line + '\n';
}

std::string table_head(const std::vector<std::string>& names) {
  return '\n' + row(names) + row(std::vector<std::string>(names.size(), "---"));
}

std::string command_section(const std::string& name, const cli::Command& command,
                            const cli::Help& help) {
  std::string options;
  for (const cli::Parameter& parameter : help.parameters) {
    const std::string last = parameter.options.empty() ? "" : parameter.options.back();
    if (last != "--json" && last != "--yes" && last != "--help") {
      options +=
          row({code(text::trim(text::join(parameter.options, ", ") + ' ' + parameter.placeholder)),
               parameter.help});
    }
  }
  return "\n### " + name + "\n\n" + command.summary + ".\n\n```sh\n" + command.example + "\n```\n" +
         (options.empty() ? "" : table_head({"Takes", "Meaning"}) + options);
}

std::string commands_page() {
  std::string contents = table_head({"Goal", "Commands"});
  std::string sections;
  for (const cli::Goal& goal : cli::all_goals()) {
    std::vector<std::string> links;
    sections += std::string("\n## ") + goal.name + '\n';
    for (const cli::Command& command : goal.commands) {
      const std::string name = command.name;
      const cli::Help help = cli::help_of(command);
      links.push_back("[" + code(name) + "](#cmdq-" + command.name + ")");
      sections += command_section("cmdq " + name, command, help);
      for (const cli::Command& action : help.actions) {
        sections += command_section("cmdq " + name + ' ' + action.name, action,
                                    cli::help_of(command, action.name));
      }
    }
    contents += row({goal.name, text::join(links, " ")});
  }
  return generated + R"md(# Commands

Every command also takes `--json`, `--yes` and `--help`. [Scripting](scripting.md) has the exit codes and the JSON.
)md" + contents +
         sections;
}

std::string settings_page() {
  std::vector<std::string_view> groups;
  std::map<std::string_view, std::string> rows;
  for (const config::Setting& setting : config::all_settings()) {
    const std::string_view group = config::group_of(setting);
    if (!rows.contains(group)) {
      groups.push_back(group);
    }
    const bool has_range =
        std::holds_alternative<std::int64_t>(setting.default_value) || !setting.choices.empty();
    rows[group] += row({code(setting.key) + (setting.is_per_project() ? " ◆" : ""),
                        code(config::to_toml(setting.default_value)), std::string(setting.help),
                        has_range ? setting.expected().english() : ""});
  }
  std::string page = generated + R"md(# Settings

```sh
cmdq config list                                # every value in force
cmdq config set queue.max_auto_runs 2           # keeps your comments and layout
cmdq config set -C ~/shop run.sandbox true      # for one project
cmdq config edit                                # opens the file in your editor
```

A project can have its own value for the settings marked ◆. [The settings file](files-and-privacy.md#the-settings-file) says how.
)md";
  for (const std::string_view group : groups) {
    page += "\n## " + std::string(group) + '\n' +
            table_head({"Setting", "Default", "Meaning", "Takes"}) + rows.at(group);
  }
  return page;
}

std::string type_of(const Json& schema) {  // NOLINT(misc-no-recursion): types nest.
  if (schema.contains("$ref")) {
    const std::string name = os::Path(schema["$ref"].get<std::string>()).filename();
    return '[' + name + "](#" + text::lower(name) + ')';
  }
  if (schema.contains("anyOf")) {
    return type_of(schema["anyOf"].front()) + " or null";
  }
  if (schema.contains("items")) {
    return "list of " + type_of(schema["items"]);
  }
  if (schema.contains("enum")) {
    return text::join(schema["enum"].get<std::vector<std::string>>(), "/");
  }
  const Json type = schema.value("type", Json("any"));
  return type.is_array() ? text::join(type.get<std::vector<std::string>>(), " or ")
                         : type.get<std::string>();
}

std::string fields_of(const Json& schema) {
  std::vector<std::string> fields;
  for (const auto& field : schema["properties"].items()) {
    const bool is_required = std::ranges::count(schema["required"], Json(field.key())) > 0;
    if (field.key() != "yes" && field.key() != "consents") {
      fields.push_back(code(field.key() + (is_required ? "" : "?")) + ' ' + type_of(field.value()));
    }
  }
  return text::join(fields, ", ");
}

std::string api_page() {
  const Json document = api::openapi_document();
  const auto schema_in = [](const Json& body) {
    return body["content"]["application/json"]["schema"];
  };
  std::string page = generated + R"md(# The HTTP API

Each operation is `POST /api/NAME`, with a JSON object in and out. [Scripting](scripting.md#over-http) shows how to call one.
A field that ends in `?` may be left out. `GET /api/openapi.json` has the same as an OpenAPI document.

## Operations
)md" + table_head({"Name", "Takes", "Answers"});
  for (const Json& path : document["paths"]) {
    const Json& post = path["post"];
    page += row({code(post["operationId"].get<std::string>()),
                 fields_of(schema_in(post["requestBody"])),
                 type_of(schema_in(post["responses"]["200"]))});
  }
  page += "\n## Types\n";
  for (const auto& shape : document["components"]["schemas"].items()) {
    page += "\n### " + shape.key() + "\n\n" + fields_of(shape.value()) + '\n';
  }
  return page;
}

bool write_pages(const os::Path& directory, bool only_checks) {
  bool are_current = true;
  for (const auto& [name, page] : {std::pair{"commands.md", commands_page()},
                                   {"settings.md", settings_page()},
                                   {"api.md", api_page()}}) {
    if (!only_checks) {
      os::write_file(directory / name, page);
    } else if (os::read_file(directory / name, page.size() + 1) != page) {
      std::cerr << name << " is out of date. Run scripts/reference.\n";
      are_current = false;
    }
  }
  return are_current;
}

}  // namespace
}  // namespace cmdq

int main(int argc, char** argv) {
  try {
    return argc > 1 && cmdq::write_pages(argv[1], argc > 2) ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
