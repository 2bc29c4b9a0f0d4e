#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/language/refusal.hpp"

// All that `cmdq` prints passes through here, where control characters are made harmless.
namespace cmdq::cli {

enum class Style : std::uint8_t {
  plain = 0,
  bold = 1,
  dim = 2,
  red = 31,
  green = 32,
  yellow = 33,
  cyan = 36
};

struct Styled {
  std::string text;
  Style style = Style::plain;
};

// From here on advice names `cq`, whose queue need not be the one that `cmdq` would find.
void speak_as_codex_queue();

// "cmdq" or "cq".
std::string program_name();
// In the language of ui.language, which refusals, the digest and the plan speak.
std::string say(const Message& message);
// For JSON, whose words do not depend on the person.
std::string say_in_english(const Message& message);

// A line on standard output.
void print(std::string_view line, Style style = Style::plain);
void print(const Message& line, Style style = Style::plain);
// The same for a user's or a model's words, which are never reworded.
void print_quoted(std::string_view text, Style style = Style::plain);
// For data: a pipe or file gets it byte for byte, and only a terminal gets it made harmless.
void print_data(std::string_view bytes);
// Passes on a text of any length in pieces, so that no changed copy of it all is needed.
void in_pieces(std::string_view text, const std::function<void(std::string_view)>& on_piece);
// A line on standard error.
void note(std::string_view message);

std::vector<Styled> headings(const std::vector<std::string>& names);
// Columns are aligned. On a terminal the cells of the last are cut to fit the width.
void print_table(const std::vector<std::vector<Styled>>& rows);
// Cells across the terminal; unset when the output goes elsewhere.
std::optional<std::size_t> terminal_width();

bool can_ask();
bool can_show_screen();
// Asks on standard error, and returns the answer trimmed and in lower case. Throws at end of input.
std::string ask(std::string_view question);
// The same, in the case that it was typed in.
std::string ask_for_text(std::string_view question);
// Returns if `is_agreed` or the person says yes. Otherwise throws, saying that nothing was changed.
void confirm(const std::string& consequence, bool is_agreed);
// Follows the words of a NeedsConsent. The screen looks for it, and asks in its own way.
Message advice_to_add_yes();

// With the home directory as "~".
std::string short_path(const std::string& path);

}  // namespace cmdq::cli
