#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// The words of the screen and of notifications. A catalogue is keyed by the English, so what it
// lacks stays English, as do the commands, the store and JSON.
namespace cmdq::language {

// In the English, {} stands for any text, and {t} for text that is itself translated. A translation
// refers to those as {1}, {2} and so on.
struct Message {
  std::string_view english;
  std::string_view translation;
};

struct Catalogue {
  std::span<const Message> phrases;     // The screen's own.
  std::span<const Message> statements;  // What the commands and the broker say.
};

Catalogue korean();

class Language {
 public:
  // From ui.language. "auto" goes by LC_ALL, LC_MESSAGES and LANG.
  explicit Language(std::string_view setting);

  // Fills in a phrase or a statement.
  std::string say(std::string_view english, const std::vector<std::string>& values = {}) const;
  // For a text that was put together elsewhere, such as a task's reason: it finds the statement.
  std::string retell(std::string_view finished) const;

 private:
  Catalogue catalogue_;
};

}  // namespace cmdq::language
