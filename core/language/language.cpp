#include "core/language/language.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/os/paths.hpp"
#include "core/text/text.hpp"

namespace cmdq::language {
namespace {

std::string korean_for(std::string_view code, std::string_view english) {
  static const auto messages = nlohmann::json::parse(korean_messages_json);
  static const auto phrases = nlohmann::json::parse(korean_phrases_json);
  return code == "phrase" ? phrases.value(std::string(english), std::string(english))
                          : messages.value(std::string(code), std::string(english));
}

}  // namespace

Language::Language(std::string_view setting, std::string program) : program_(std::move(program)) {
  const std::string locale =
      os::env("LC_ALL").value_or(os::env("LC_MESSAGES").value_or(os::env("LANG").value_or("")));
  is_korean_ =
      setting == "ko" || (setting == "auto" && (locale == "ko" || locale.starts_with("ko_")));
}

std::string Language::say(const Message& message) const {
  return message.worded([&](std::string_view code, std::string_view english) {
    return text::replace_all(is_korean_ ? korean_for(code, english) : english, "`cmdq ",
                             '`' + program_ + ' ');
  });
}

std::string Language::say(std::string_view english, const std::vector<std::string>& values) const {
  std::vector<Message> arguments;
  std::ranges::transform(values, std::back_inserter(arguments), verbatim);
  return say(Message("phrase", std::string(english), std::move(arguments)));
}

}  // namespace cmdq::language
