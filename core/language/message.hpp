#pragma once

#include <fmt/core.h>

#include <concepts>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace cmdq {

// Something that cmdq says to a person. It stays a code with arguments until it is shown, so that
// programs can act on the code and a front end can choose the language.
//
//   message("after_in_path", "after {} in the same project", label(id))
//
// The English stands where the message is made. korean_messages.json has the Korean for each code.
class Message {
 public:
  Message() = default;
  Message(std::string code, std::string english, std::vector<Message> arguments);

  // The code of a joined message is that of its first part. An empty message has none.
  std::string_view code() const;
  // Whether it has that code, or is made with a message that has.
  bool mentions(std::string_view code) const;
  bool empty() const { return !parts_; }

  // Gives the pattern for a code and its English. fmt fills in its {} or {0}.
  using Wording = std::function<std::string(std::string_view code, std::string_view english)>;
  std::string worded(const Wording& wording) const;
  std::string english() const;

  // Without a full stop at its end, and with one.
  Message as_clause() const;
  Message as_sentence() const;

  // For the store. Text that is no encoded message, such as a reason that 0.1.0 stored, decodes as
  // verbatim text.
  std::string encoded() const;
  static Message decode(std::string_view text);

  bool operator==(const Message& other) const;

 private:
  // Shared, since every task, hold and wait carries messages and is copied often.
  struct Parts;
  const Parts& parts() const;

  std::shared_ptr<const Parts> parts_;
};

// A person's, a model's or another program's words, which are never reworded. Its code is "text".
Message verbatim(std::string_view text);
// A label of a few words, such as "To Do". korean_phrases.json has it under its English.
Message phrase(std::string_view english);

inline Message as_argument(Message message) {
  return message;
}
template <class Value>
Message as_argument(const Value& value) {
  if constexpr (std::integral<Value>) {
    return verbatim(std::to_string(value));
  } else if constexpr (std::same_as<Value, std::filesystem::path>) {
    return verbatim(value.native());
  } else {
    return verbatim(value);
  }
}

template <class>
using AsText = std::string_view;

// It does not compile if the English has more gaps than there are values.
template <class... Values>
Message message(const char* code, fmt::format_string<AsText<Values>...> english,
                const Values&... values) {
  const auto pattern = static_cast<fmt::string_view>(english);
  return {code, {pattern.data(), pattern.size()}, {as_argument(values)...}};
}

// Of the parts that are not empty.
Message joined(std::vector<Message> parts, std::string_view separator = "");
// ": " and the detail, or nothing if there is none.
Message after_colon(const Message& detail);
Message after_colon(std::string_view detail);
// "1 task", "2 tasks". Its code is "count_task".
Message counted(std::size_t count, const std::string& noun);
// "a, b, c and 7 more".
Message first_few(const std::vector<std::string>& names);

}  // namespace cmdq
