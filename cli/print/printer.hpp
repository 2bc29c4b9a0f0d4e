#pragma once

#include "app/context.hpp"
#include "core/language/language.hpp"

namespace cmdq::cli {

using app::now;

enum class Style : std::uint8_t {
  plain = 0,
  bold = 1,
  dim = 2,
  red = 31,
  green = 32,
  yellow = 33,
  cyan = 36,
  on_paper = 107  // Black on white.

};

struct Styled {
  std::string text;
  Style style = Style::plain;
};
using Table = std::vector<std::vector<Styled>>;

std::vector<Styled> headings(const std::vector<std::string>& names);

// All that cmdq prints passes through here, where control characters are made harmless.
class Printer {
 public:
  // To standard output. Advice names `program` as the command to run: "cmdq" or "cq".
  explicit Printer(std::string program) : program_(std::move(program)) {}
  // Onto the end of a text, for the screen.
  Printer(const language::Language& language, std::string& text)
      : language_(language), text_(&text) {}

  const std::string& program() const { return program_; }
  // In the language of ui.language.
  std::string words(const Message& message) const;
  // For a line whose other parts are English.
  std::string english(const Message& message) const;
  // cmdq's own English, with the commands in it named for this program.
  std::string advice(std::string_view english) const;

  void line(std::string_view text = "", Style style = Style::plain) const;
  void say(const Message& message, Style style = Style::plain) const {
    line(words(message), style);
  }
  void advise(std::string_view english, Style style = Style::plain) const {
    line(advice(english), style);
  }
  // A pipe or a file gets it byte for byte, and only a terminal gets it made harmless.
  void data(std::string_view bytes) const;
  // Columns are aligned. On a terminal the cells of the last are cut to fit the width.
  void table(Table rows) const;
  // A line on standard error.
  static void note(std::string_view text);

  // Cells across the terminal; unset when the output goes elsewhere.
  std::optional<std::size_t> width() const;

 private:
  bool is_terminal() const;
  std::string painted(const std::string& safe_text, Style style) const;
  void write(std::string_view bytes) const;

  std::string program_ = "cmdq";
  mutable std::optional<language::Language> language_;  // Most commands never need to read it.
  std::string* text_ = nullptr;
};

}  // namespace cmdq::cli
