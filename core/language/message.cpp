// Debian has fmt only as a shared library, and loading one would slow every command.
#define FMT_HEADER_ONLY

#include "core/language/message.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

// NOLINTBEGIN(misc-no-recursion): a message's arguments are messages.
namespace cmdq {
namespace {

constexpr std::string_view verbatim_code = "text";

// An encoded message is this mark and then its code, its English and each of its encoded arguments,
// all as LENGTH:BYTES.
constexpr char encoding_mark = '\x1e';

std::string as_field(std::string_view bytes) {
  return std::to_string(bytes.size()).append(":").append(bytes);
}

std::optional<std::vector<std::string_view>> fields_in(std::string_view rest) {
  std::vector<std::string_view> fields;
  while (!rest.empty()) {
    std::size_t length = 0;
    const char* const colon = std::from_chars(rest.begin(), rest.end(), length).ptr;
    rest = {colon, rest.end()};
    if (!rest.starts_with(':') || length >= rest.size()) {
      return std::nullopt;
    }
    fields.push_back(rest.substr(1, length));
    rest.remove_prefix(length + 1);
  }
  return fields;
}

}  // namespace

struct Message::Parts {
  std::string code;
  std::string english;
  std::vector<Message> arguments;

  bool operator==(const Parts&) const = default;
};

Message::Message(std::string code, std::string english, std::vector<Message> arguments)
    : parts_(english.empty() ? nullptr
                             : std::make_shared<const Parts>(Parts{
                                   std::move(code), std::move(english), std::move(arguments)})) {}

const Message::Parts& Message::parts() const {
  static const Parts none;
  return parts_ ? *parts_ : none;
}

bool Message::operator==(const Message& other) const {
  return parts() == other.parts();
}

std::string_view Message::code() const {
  const Parts& own = parts();
  return own.code.empty() && !own.arguments.empty() ? own.arguments.front().code() : own.code;
}

bool Message::mentions(std::string_view code) const {
  return parts().code == code || std::ranges::any_of(parts().arguments, [&](const Message& each) {
           return each.mentions(code);
         });
}

std::string Message::worded(const Wording& wording) const {
  if (parts().code == verbatim_code) {
    return parts().english;
  }
  std::string own = wording(parts().code, parts().english);
  if (own.find('{') == std::string::npos && own.find('}') == std::string::npos) {
    return own;
  }
  fmt::dynamic_format_arg_store<fmt::format_context> values;
  for (const Message& argument : parts().arguments) {
    values.push_back(argument.worded(wording));
  }
  // A message that an earlier release stored may lack a value that today's translation wants.
  for (const std::string& pattern : {own, parts().english}) {
    try {
      return fmt::vformat(pattern, values);
    } catch (const fmt::format_error&) {
      continue;
    }
  }
  return parts().english;
}

std::string Message::english() const {
  return worded(
      [](std::string_view /*code*/, std::string_view pattern) { return std::string(pattern); });
}

Message Message::as_clause() const {
  Parts clause = parts();
  if (clause.code != verbatim_code && clause.english.ends_with("{}") && !clause.arguments.empty()) {
    clause.arguments.back() = clause.arguments.back().as_clause();
  }
  clause.english.erase(clause.english.find_last_not_of('.') + 1);
  return {std::move(clause.code), std::move(clause.english), std::move(clause.arguments)};
}

Message Message::as_sentence() const {
  return english().ends_with('.') ? *this : joined({*this, verbatim(".")});
}

std::string Message::encoded() const {
  if (empty() || (parts().code == verbatim_code && !parts().english.starts_with(encoding_mark))) {
    return parts().english;
  }
  std::string text = encoding_mark + as_field(parts().code) + as_field(parts().english);
  for (const Message& argument : parts().arguments) {
    text += as_field(argument.encoded());
  }
  return text;
}

Message Message::decode(std::string_view text) {
  const auto fields = text.starts_with(encoding_mark) ? fields_in(text.substr(1)) : std::nullopt;
  if (!fields || fields->size() < 2) {
    return verbatim(text);
  }
  if (fields->front() == verbatim_code) {
    return verbatim(fields->at(1));
  }
  std::vector<Message> arguments;
  std::transform(fields->begin() + 2, fields->end(), std::back_inserter(arguments), decode);
  return {std::string(fields->at(0)), std::string(fields->at(1)), std::move(arguments)};
}

Message verbatim(std::string_view text) {
  return text.empty() ? Message() : Message(std::string(verbatim_code), std::string(text), {});
}

Message phrase(std::string_view english) {
  return english.empty() ? Message() : Message("phrase", std::string(english), {});
}

Message joined(std::vector<Message> parts, std::string_view separator) {
  std::erase_if(parts, [](const Message& part) { return part.empty(); });
  if (parts.size() <= 1) {
    return parts.empty() ? Message() : parts.front();
  }
  std::string pattern = "{}";
  for (std::size_t count = 1; count < parts.size(); ++count) {
    pattern.append(separator).append("{}");
  }
  return {"", std::move(pattern), std::move(parts)};
}

Message after_colon(const Message& detail) {
  return detail.empty() ? detail : Message("", ": {}", {detail});
}

Message after_colon(std::string_view detail) {
  return after_colon(verbatim(detail));
}

Message counted(std::size_t count, const std::string& noun) {
  return {"count_" + noun, "{} " + noun + (count == 1 ? "" : "s"), {as_argument(count)}};
}

Message first_few(const std::vector<std::string>& names) {
  constexpr std::size_t most_named = 5;
  std::string named;
  for (std::size_t index = 0; index < std::min(names.size(), most_named); ++index) {
    named += (index == 0 ? "" : ", ") + names[index];
  }
  return names.size() > most_named
             ? message("and_more", "{} and {} more", named, names.size() - most_named)
             : verbatim(named);
}

}  // namespace cmdq
// NOLINTEND(misc-no-recursion)
