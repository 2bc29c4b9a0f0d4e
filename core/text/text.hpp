#pragma once

#include <charconv>
#include <concepts>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cmdq::text {

std::string_view trim(std::string_view text);
std::string_view without_bom(std::string_view text);
std::string lower(std::string_view text);
bool same_ignoring_case(std::string_view a, std::string_view b);
// Each letter in one piece. macOS spells Korean file names in separate jamo.
std::string composed(std::string_view text);
// The same for all spellings that a person would call the same, in any script.
std::string folded(std::string_view text);
bool contains(std::string_view text, std::string_view part);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::vector<std::string> split(std::string_view text, char separator);

template <class Strings>
std::string join(const Strings& parts, std::string_view separator) {
  std::string joined;
  std::string_view before;
  for (const auto& part : parts) {
    joined.append(before).append(part);
    before = separator;
  }
  return joined;
}

// The number, if that is all that `text` holds.
template <std::integral Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) {
    return std::nullopt;
  }
  return number;
}

// The same with a fraction or an exponent, which from_chars() cannot read before macOS 26.
std::optional<double> parse_decimal(std::string_view text);

// "12 B", "3 KB", "20 MB", rounded up.
std::string size_of(std::size_t bytes);

// To the nearest whole, except that "100%" is never shown for less.
std::string percent(double value);

// One word for /bin/sh, whatever it holds.
std::string shell_quoted(std::string_view word);
// For XML, and for the markup of desktop notifications and bars.
std::string markup_escaped(std::string_view text);

bool is_utf8(std::string_view text);
// True if nothing in it would show, counting wide and no-break spaces as blank.
bool is_blank(std::string_view text);
// With "_" for each character that is not a letter, a digit, "." or "-".
std::string plain_word(std::string_view text);

// At most that much of its start, with no character cut in two.
std::string_view first_bytes(std::string_view text, std::size_t bytes);
// Passes on a text of any length in pieces, so that no changed copy of it all is needed.
void in_pieces(std::string_view text, const std::function<void(std::string_view)>& on_piece);
// Its first code point, or its first byte if that begins none.
std::string_view first_character(std::string_view text);
// Of the first line that is not blank, made harmless.
std::string opening_line(std::string_view text, std::size_t max_characters);
// The same of the last.
std::string closing_line(std::string_view text, std::size_t max_characters);

// Safe to print: control characters other than newline and tab become visible symbols.
std::string harmless(std::string_view text);

// For text that a person approves: all that would not show, or would pass for a space, is spelled
// out, as in <U+200B>. Newlines and tabs stay.
std::string revealed(std::string_view text);
// Harmless, with every stretch of white space reduced to one space.
std::string one_line(std::string_view text);

// Terminal cells that harmless text takes.
std::size_t width(std::string_view text);
// Cut to at most `cells`, ending in an ellipsis if anything was cut.
std::string fit(std::string_view text, std::size_t cells);

}  // namespace cmdq::text
