#include "core/language/language.hpp"

#include <algorithm>
#include <optional>

#include "core/os/paths.hpp"
#include "core/text/text.hpp"

namespace cmdq::language {
namespace {

struct Gap {
  std::string_view text;
  bool is_translated = false;
};

// What the text has in the template's gaps; unset if it does not fit.
std::optional<std::vector<Gap>> gaps_in(std::string_view text, std::string_view pattern) {
  std::vector<Gap> gaps;
  const std::string_view start = pattern.substr(0, pattern.find('{'));
  if (!text.starts_with(start)) {
    return std::nullopt;
  }
  text.remove_prefix(start.size());
  pattern.remove_prefix(start.size());
  while (!pattern.empty()) {
    const bool is_translated = pattern.starts_with("{t}");
    pattern.remove_prefix(pattern.find('}') + 1);
    const std::string_view words = pattern.substr(0, pattern.find('{'));
    pattern.remove_prefix(words.size());
    const std::size_t end = pattern.empty() ? text.rfind(words) : text.find(words);
    if (end == std::string_view::npos) {
      return std::nullopt;
    }
    gaps.push_back({text.substr(0, end), is_translated});
    text.remove_prefix(end + words.size());
  }
  return text.empty() ? std::optional(gaps) : std::nullopt;
}

std::string filled(std::string_view pattern, const std::vector<std::string>& values) {
  std::string result;
  std::size_t count = 0;
  for (auto open = pattern.find('{'); open != std::string_view::npos; open = pattern.find('{')) {
    const auto close = pattern.find('}', open);
    const auto number = text::parse_number<std::size_t>(pattern.substr(open + 1, close - open - 1));
    result.append(pattern.substr(0, open)).append(values.at(number.value_or(++count) - 1));
    pattern.remove_prefix(close + 1);
  }
  return result.append(pattern);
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
    const bool is_phrase = code == "phrase";
    const auto table = is_phrase ? korean_phrases() : korean_messages();
    const auto found = is_korean_
                           ? std::ranges::find(table, is_phrase ? english : code, &Translation::key)
                           : table.end();
    return text::replace_all(found == table.end() ? english : found->pattern, "`cmdq ",
                             '`' + program_ + ' ');
  });
}

std::string Language::say(std::string_view english, const std::vector<std::string>& values) const {
  std::vector<Message> arguments;
  std::ranges::transform(values, std::back_inserter(arguments), verbatim);
  return say(Message("phrase", std::string(english), std::move(arguments)));
}

std::string Language::retell(std::string_view finished) const {
  constexpr std::size_t longest_statement = 2000;
  // Of those that fit, the longest says the most.
  const Translation* best = nullptr;
  for (const Translation& message :
       is_korean_ ? korean_statements() : std::span<const Translation>()) {
    if ((best == nullptr || message.key.size() > best->key.size()) &&
        finished.size() <= longest_statement && gaps_in(finished, message.key)) {
      best = &message;
    }
  }
  if (best == nullptr) {
    return finished.find_first_of("{}") == std::string_view::npos ? say(finished)
                                                                  : std::string(finished);
  }
  std::vector<std::string> values;
  for (const Gap& gap : gaps_in(finished, best->key).value_or(std::vector<Gap>())) {
    values.push_back(gap.is_translated ? retell(gap.text) : std::string(gap.text));
  }
  return filled(best->pattern, values);
}

}  // namespace cmdq::language
