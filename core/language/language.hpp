#pragma once

#include <span>

#include "core/language/message.hpp"

// Putting messages into the person's language.
namespace cmdq::language {

struct Translation {
  std::string_view key;
  std::string_view pattern;  // It refers to the message's values as {0}, {1} and so on.
};

std::span<const Translation> korean_messages();
std::span<const Translation> korean_phrases();
std::span<const Translation> korean_statements();

class Language {
 public:
  // From ui.language. "auto" goes by LC_ALL, LC_MESSAGES and LANG. Advice names `program` as the
  // command to run.
  explicit Language(std::string_view setting, std::string program = "cmdq");

  std::string say(const Message& message) const;
  // Fills in a phrase.
  std::string say(std::string_view english, const std::vector<std::string>& values = {}) const;
  // For what a command has printed: it finds the statement.
  std::string retell(std::string_view finished) const;

 private:
  bool is_korean_ = false;
  std::string program_;
};

}  // namespace cmdq::language
