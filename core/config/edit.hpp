#pragma once

#include <list>
#include <optional>
#include <string>
#include <string_view>

#include "core/config/settings.hpp"
#include "core/os/paths.hpp"

namespace cmdq::config {

struct Change {
  const Setting* setting = nullptr;
  Value value;
  std::optional<std::string> project;  // A directory in its one spelling.
};

// Throws std::invalid_argument for an unknown key, suggesting the nearest ones.
const Setting& require_setting(std::string_view key);

// Checks what a person typed, where a list may also be a TOML array. Throws std::invalid_argument.
Change parse_change(std::string_view key, const List& words,
                    const std::optional<std::string>& project);

std::string to_toml(const Value& value);

// The file's text with one value changed, and its comments, order and line endings as they were.
std::string with_change(std::string_view text, const Change& change, const os::Path& file);

// The only way that cmdq writes the settings file. Other writers wait while one of these lives.
class Editor {
 public:
  explicit Editor(const os::Paths& paths);
  const std::string& text() const { return text_; }
  void apply(const Change& change);
  // Writes the text beside the file, so that a save() after it cannot fail for lack of space.
  void prepare();
  void save();

 private:
  os::Paths paths_;
  os::Fd lock_;
  std::string text_;
  std::list<os::StagedFile> prepared_;  // The file, and its last good copy.
};

}  // namespace cmdq::config
