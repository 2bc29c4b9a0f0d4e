#pragma once

#include "core/language/message.hpp"

// Putting messages into the person's language.
namespace cmdq::language {

// The files of these names, as they are built in. The first is by code and the second by English.
// A pattern refers to its message's values as {0}, {1} and so on.
extern const std::string_view korean_messages_json;
extern const std::string_view korean_phrases_json;

class Language {
 public:
  // From ui.language. "auto" goes by LC_ALL, LC_MESSAGES and LANG. Advice names `program` as the
  // command to run.
  explicit Language(std::string_view setting, std::string program = "cmdq");

  std::string say(const Message& message) const;
  // Fills in a phrase.
  std::string say(std::string_view english, const std::vector<std::string>& values = {}) const;

 private:
  bool is_korean_ = false;
  std::string program_;
};

}  // namespace cmdq::language
