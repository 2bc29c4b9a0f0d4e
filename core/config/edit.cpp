#include "core/config/edit.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "core/config/config.hpp"
#include "core/config/document.hpp"
#include "core/language/refusal.hpp"
#include "core/os/lock.hpp"
#include "core/text/nearest.hpp"
#include "core/text/nesting.hpp"
#include "core/text/text.hpp"

namespace cmdq::config {
namespace {

// One level of a key, such as "run" in run.allow.
struct Step {
  std::string name;
  bool is_directory = false;

  bool matches(std::string_view key) const {
    return is_directory ? project_directory(key) == name : text::same_ignoring_case(key, name);
  }
};

std::vector<Step> steps_to(const Change& change) {
  std::vector<Step> steps;
  if (change.project) {
    steps = {{.name = "project"}, {.name = *change.project, .is_directory = true}};
  }
  for (std::string& name : text::split(change.setting->key, '.')) {
    steps.push_back({.name = std::move(name)});
  }
  return steps;
}

std::string dotted(std::span<const Step> steps) {
  std::vector<std::string> names;
  for (const Step& step : steps) {
    names.push_back(step.is_directory ? to_toml(step.name) : step.name);
  }
  return text::join(names, ".");
}

// The nodes along `steps`, for as far as the document has them.
std::vector<const toml::node*> follow(const toml::table& root, const std::vector<Step>& steps) {
  std::vector<const toml::node*> found;
  const toml::table* table = &root;
  while (table != nullptr && found.size() < steps.size()) {
    const Step& step = steps[found.size()];
    const toml::node* in_force = nullptr;  // Of [RUN] and [run], the one that is read last.
    for (const auto& [key, node] : *table) {
      in_force = step.matches(key) ? &node : in_force;
    }
    if (in_force == nullptr) {
      break;
    }
    found.push_back(in_force);
    table = in_force->as_table();
  }
  return found;
}

// toml++ counts lines and columns from 1, and columns in code points.
std::size_t offset_of(std::string_view text, toml::source_position position) {
  std::size_t offset = 0;
  for (auto line = position.line; line > 1; --line) {
    offset = text.find('\n', offset) + 1;
  }
  for (auto column = position.column; column > 1 && offset < text.size(); --column) {
    do {
      ++offset;
    } while (offset < text.size() && (static_cast<unsigned char>(text[offset]) & 0xC0U) == 0x80U);
  }
  return offset;
}

// The comments inside an array that spans lines, each with its line ending.
std::string comments_within(std::string_view text, const toml::node& node) {
  const auto* array = node.as_array();
  std::string comments;
  std::size_t from = offset_of(text, node.source().begin);
  const auto collect_up_to = [&](std::size_t to) {
    for (const std::string& line : text::split(text.substr(from, to - from), '\n')) {
      if (const auto hash = line.find('#'); hash != std::string::npos) {
        comments.append(line.substr(hash)).append("\n");
      }
    }
  };
  if (array != nullptr) {
    for (const toml::node& item : *array) {
      collect_up_to(offset_of(text, item.source().begin));
      from = offset_of(text, item.source().end);
    }
    collect_up_to(offset_of(text, node.source().end));
  }
  return comments;
}

std::string replace_value(std::string text, const toml::node& node, const std::string& value) {
  const std::string comments = comments_within(text, node);
  const std::size_t begin = offset_of(text, node.source().begin);
  text.replace(begin, offset_of(text, node.source().end) - begin, value);
  return text.insert(text.rfind('\n', begin) + 1, comments);
}

// Where a new key may go depends on how its table was written: with a header, with dotted keys,
// inline or not at all. This lists the possibilities, best first, and the parser picks.
std::vector<std::string> ways_to_add(const std::string& text, const std::vector<Step>& steps,
                                     const std::vector<const toml::node*>& tables,
                                     const std::string& value) {
  const std::string newline = text::contains(text, "\r\n") ? "\r\n" : "\n";
  const std::string ended = text.empty() || text.ends_with('\n') ? text : text + newline;
  const auto assignment = [&](std::size_t depth) {
    return dotted(std::span(steps).subspan(depth)) + " = " + value;
  };
  const std::size_t header_depth = steps.size() / 2;  // [run] or [project."/dir"]
  std::vector<std::string> ways;
  for (std::size_t depth = tables.size(); depth >= header_depth; --depth) {
    const std::size_t start = offset_of(text, tables[depth - 1]->source().begin);
    const std::string line = assignment(depth) + newline;
    const std::size_t after_line = ended.find('\n', start) + 1;
    // A table that exists only through dotted keys takes its new key beside one of those.
    const bool has_header = text.substr(start, 1) == "[";
    const std::string dotted_line = assignment(depth - 1) + newline;
    ways.push_back(std::string(ended).insert(after_line, has_header ? line : dotted_line));
    ways.push_back(std::string(ended).insert(ended.rfind('\n', start) + 1, dotted_line));
    for (const char* ending : {",", " "}) {
      ways.push_back(std::string(ended).insert(start + 1, " " + assignment(depth) + ending));
    }
  }
  ways.push_back(ended + (ended.empty() ? "" : newline) + "[" +
                 dotted(std::span(steps).first(header_depth)) + "]" + newline +
                 assignment(header_depth) + newline);
  return ways;
}

bool holds_change(const std::string& text, const Change& change, const os::Path& file) {
  try {
    const std::vector<Step> steps = steps_to(change);
    const Config config = parse(text, file);
    const Settings& settings = change.project ? config.for_path(*change.project) : config.global;
    return follow(parse_document(text, file), steps).size() == steps.size() &&
           change.setting->get(settings) == change.value;
  } catch (const std::invalid_argument&) {
    return false;
  }
}

List parse_array(const std::string& word) {
  const std::string assignment = "list = " + word;
  if (const auto excess = text::excess_nesting_in_toml(assignment)) {
    throw BadInput(message("list_too_deep", "that is not a list: {}.", *excess));
  }
  try {
    const toml::table document = toml::parse(assignment);
    List items;
    for (const toml::node& item : *document["list"].as_array()) {
      items.push_back(item.value<std::string>().value_or(""));
    }
    if (std::ranges::find(items, "") == items.end()) {
      return items;
    }
  } catch (const toml::parse_error& error) {
    throw BadInput(message(
        "not_a_list", "{} is not a list: {}. Write it as {}, or give each item as an argument.",
        word, error.description(), R"(["a", "b"])"));
  }
  throw BadInput(
      message("list_of_text_only", "{} must hold only quoted text, none of it empty.", word));
}

}  // namespace

const Setting& require_setting(std::string_view key) {
  if (const Setting* setting = find_setting(key)) {
    return *setting;
  }
  const std::string last_part = text::lower(key.substr(key.rfind('.') + 1));
  std::vector<std::string_view> keys;
  std::vector<std::string_view> near;
  for (const Setting& setting : all_settings()) {
    keys.emplace_back(setting.key);
    if (!last_part.empty() && text::contains(setting.key, last_part)) {
      near.push_back(setting.key);
    }
  }
  near = near.empty() ? text::nearest(text::lower(key), keys) : near;
  throw BadInput(message(
      "no_such_setting", "there is no setting {}. {}", key,
      near.empty() ? message("see_config_list", "`cmdq config list` shows them all.")
                   : message("did_you_mean", "Did you mean {}?", text::join(near, " or "))));
}

Change parse_change(std::string_view key, const List& words,
                    const std::optional<std::string>& project) {
  const Setting& setting = require_setting(key);
  if (project && !setting.is_per_project()) {
    throw BadInput(
        message("not_per_project",
                "a project can override only run.* settings, merge.style and inbox.mode. Leave out "
                "-C to set {} for all.",
                setting.key));
  }
  const bool is_array = std::holds_alternative<List>(setting.default_value) && words.size() == 1 &&
                        words.front().starts_with('[');
  Value value = is_array ? setting.checked_items(parse_array(words.front())) : setting.parse(words);
  const auto* number = std::get_if<std::int64_t>(&value);
  if (number != nullptr && (*number < setting.min || *number > setting.max)) {
    throw BadInput(
        message("out_of_range", "{} must be {}, not {}", setting.key, setting.expected(), *number));
  }
  return {.setting = &setting, .value = std::move(value), .project = project};
}

std::string to_toml(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) {
    return *flag ? "true" : "false";
  }
  if (const auto* number = std::get_if<std::int64_t>(&value)) {
    return std::to_string(*number);
  }
  const auto quoted = [](const std::string& string) {
    std::ostringstream printed;
    printed << toml::toml_formatter(toml::value(string), toml::format_flags::allow_unicode_strings);
    return printed.str();
  };
  if (const auto* string = std::get_if<std::string>(&value)) {
    return quoted(*string);
  }
  List items = std::get<List>(value);
  std::ranges::transform(items, items.begin(), quoted);
  return "[" + text::join(items, ", ") + "]";
}

std::string with_change(std::string_view text, const Change& change, const os::Path& file) {
  const std::string body(text::without_bom(text));
  const toml::table document = parse_document(body, file);
  const std::vector<Step> steps = steps_to(change);
  const auto found = follow(document, steps);
  if (!found.empty() && found.size() < steps.size() && !found.back()->is_table()) {
    throw BadInput(message("not_a_table", "{}{} must be a table. Fix it with `cmdq config edit`.",
                           place_in(file, found.back()->source()),
                           dotted(std::span(steps).first(found.size()))));
  }
  const std::string value = to_toml(change.value);
  for (const std::string& changed : found.size() == steps.size()
                                        ? std::vector{replace_value(body, *found.back(), value)}
                                        : ways_to_add(body, steps, found, value)) {
    if (holds_change(changed, change, file)) {
      return std::string(text.substr(0, text.size() - body.size())) + changed;
    }
  }
  throw Refusal(message("cannot_set",
                        "cannot set {} in {} as that is laid out. Use `cmdq config edit`.",
                        change.setting->key, file.string()));
}

Editor::Editor(const os::Paths& paths) : paths_(paths) {
  paths.create_state_directories();
  lock_ = os::lock_file(paths.config_lock());
  text_ = read_text(paths.config_file());
}

void Editor::apply(const Change& change) {
  prepared_.clear();
  text_ = with_change(text_, change, paths_.config_file());
  if (const auto* action = std::get_if<Action>(&change.setting->member)) {
    check_no_clash(parse(text_, paths_.config_file()).global.keys, *action);
  }
}

void Editor::prepare() {
  std::filesystem::create_directories(paths_.config_dir);
  prepared_.clear();
  std::list<os::StagedFile> files;
  for (const os::Path& file : {paths_.config_file(), paths_.last_good_config()}) {
    files.emplace_back(file, text_, os::Survive::power_cut);
  }
  prepared_.swap(files);
}

void Editor::save() {
  if (prepared_.empty()) {
    prepare();
  }
  for (const os::StagedFile& file : prepared_) {
    file.commit();
  }
  prepared_.clear();
}

}  // namespace cmdq::config
