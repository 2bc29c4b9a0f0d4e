#include "core/config/config.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "core/config/document.hpp"
#include "core/language/refusal.hpp"
#include "core/text/nesting.hpp"
#include "core/text/text.hpp"

namespace cmdq::config {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{1} << 20U;

std::string as_typed(const toml::node& node) {
  if (const auto* string = node.as_string()) {
    return string->get();
  }
  std::ostringstream printed;
  node.visit([&](const auto& value) { printed << value; });
  return printed.str();
}

// Goes by way of text, so that `"3"` and `"Yes"` mean in the file what they mean in `config set`.
Value to_value(const Setting& setting, const toml::node& node) {
  const auto* array = node.as_array();
  if (array == nullptr || !std::holds_alternative<List>(setting.default_value)) {
    return setting.parse({as_typed(node)});
  }
  List items;
  for (const toml::node& item : *array) {
    items.push_back(as_typed(item));
  }
  return setting.checked_items(items);
}

class Reader {
 public:
  explicit Reader(const os::Path& file) : file_(file) {}

  Config read(const toml::table& root) && {
    for (const auto& [name, node] : root) {
      if (!is_project_list(name, node)) {
        read_section(name, node, config_.global);
      }
    }
    for (const auto& [name, node] : root) {
      if (is_project_list(name, node)) {
        for (const auto& [directory, project] : *node.as_table()) {
          read_project(directory, project);
        }
      }
    }
    return std::move(config_);
  }

 private:
  static bool is_project_list(std::string_view name, const toml::node& node) {
    return text::same_ignoring_case(name, "project") && node.is_table();
  }

  void read_project(std::string_view directory, const toml::node& project) {
    if (!project.is_table() || !os::expand_home(directory).is_absolute()) {
      warn(project, message("project_ignored",
                            "project.{} is ignored; write it as [project.\"/absolute/directory\"]",
                            directory));
      return;
    }
    directory_ = project_directory(directory);
    Settings& settings = config_.projects.try_emplace(directory_, config_.global).first->second;
    for (const auto& [name, node] : *project.as_table()) {
      read_section(name, node, settings);
    }
    directory_ = "/";
  }

  void read_section(std::string_view section, const toml::node& node, Settings& settings) {
    if (!node.is_table()) {
      read_key(std::string(section), node, settings);
      return;
    }
    for (const auto& [name, value] : *node.as_table()) {
      read_key(std::string(section).append(".").append(name.str()), value, settings);
    }
  }

  void read_key(const std::string& key, const toml::node& node, Settings& settings) {
    const Setting* setting = find_setting(key);
    const bool is_global = &settings == &config_.global;
    if (setting == nullptr) {
      warn(node, message("setting_unknown", "unknown setting {} is ignored", key));
      return;
    }
    if (!is_global && !setting->is_per_project()) {
      warn(node, message("setting_not_here",
                         "{} is ignored here; a project can override only run.* settings, "
                         "merge.style and inbox.mode",
                         key));
      return;
    }
    try {
      setting->set(settings, clamped(*setting, to_value(*setting, node), node));
      if (is_global) {
        config_.keys_in_file.insert(setting->key);
      }
      if (setting->key == mode_key) {
        config_.modes[directory_] = settings.mode;
      }
    } catch (const std::invalid_argument& error) {
      warn(node, message("value_ignored", "{}; it is ignored", why(error)));
    }
  }

  Value clamped(const Setting& setting, Value value, const toml::node& node) {
    auto* number = std::get_if<std::int64_t>(&value);
    if (number != nullptr && (*number < setting.min || *number > setting.max)) {
      *number = std::clamp(*number, setting.min, setting.max);
      warn(node, message("value_clamped", "{} must be {}; using {}", setting.key,
                         setting.expected(), *number));
    }
    return value;
  }

  void warn(const toml::node& node, const Message& fault) {
    config_.warnings.push_back(joined({verbatim(place_in(file_, node.source())), fault}));
  }

  const os::Path& file_;
  std::string directory_ = "/";  // Of the project that is being read.
  Config config_;
};

}  // namespace

toml::table parse_document(std::string_view text, const os::Path& file) {
  if (const auto excess = text::excess_nesting_in_toml(text)) {
    throw BadInput(message("settings_too_deep", "{}, {}. Fix it with `cmdq config edit`.",
                           file.string(), *excess));
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw BadInput(message("settings_broken", "{}{}. Fix it with `cmdq config edit`.",
                           place_in(file, error.source()), error.description()));
  }
}

std::string place_in(const os::Path& file, const toml::source_region& region) {
  return file.string() + ", line " + std::to_string(region.begin.line) + ": ";
}

std::string project_directory(std::string_view key) {
  try {
    return os::one_spelling(os::expand_home(key));
  } catch (const std::filesystem::filesystem_error&) {
    return std::string(key);  // One unreachable project must not spoil the other settings.
  }
}

const Settings& Config::for_path(const std::string& path) const {
  const auto project = projects.find(path);
  return project == projects.end() ? global : project->second;
}

std::string read_text(const os::Path& file) {
  std::string content = os::read_file(file, max_file_bytes + 1).value_or("");
  if (content.size() > max_file_bytes) {
    throw BadInput(
        message("settings_too_large", "{} is over the limit of 1 MiB. Shorten it.", file.string()));
  }
  if (!text::is_utf8(content)) {
    throw BadInput(message("not_utf8", "{} is not UTF-8 text. Save it as UTF-8.", file.string()));
  }
  return content;
}

Config parse(std::string_view text, const os::Path& file) {
  Config config = Reader(file).read(parse_document(text, file));
  for (const Shortcut& shortcut : shortcuts) {
    Keys& keys = config.global.keys;
    std::string& key = keys.at(static_cast<std::size_t>(shortcut.action));
    if (shortcut.gives_way && !config.keys_in_file.contains(shortcut.setting) &&
        std::ranges::count(keys, key) > 1) {
      key.clear();
    }
  }
  for (const Shortcut& shortcut : shortcuts) {
    try {
      if (config.keys_in_file.contains(shortcut.setting)) {
        check_no_clash(config.global.keys, shortcut.action);
      }
    } catch (const std::invalid_argument& clash) {
      config.warnings.push_back(joined(
          {verbatim(file.string() + ", " + std::string(shortcut.setting)), why(clash)}, ": "));
    }
  }
  for (const std::string key : {"budget.reserve_percent", "budget.weekly_reserve_percent"}) {
    if (find_setting(key)->get(config.global) == Value(std::int64_t{100})) {
      config.warnings.push_back(message(
          "reserve_is_all", "{} is 100, so no task can ever run, except through `cmdq run`.", key));
    }
  }
  return config;
}

void keep_as_last_good(const os::Paths& paths, std::string_view text) {
  if (os::read_file(paths.last_good_config(), max_file_bytes) != text) {
    os::replace_file(paths.last_good_config(), text, os::Survive::power_cut);
  }
}

std::optional<Config> load_last_good(const os::Paths& paths) {
  const os::Path file = paths.last_good_config();
  if (!std::filesystem::exists(file)) {
    return std::nullopt;
  }
  return parse(read_text(file), file);
}

}  // namespace cmdq::config
