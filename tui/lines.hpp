#pragma once

#include "app/context.hpp"

// Styled text, measured in cells. Whatever goes into a Span is made harmless there.
namespace cmdq::tui {

enum class Tone : std::uint8_t { plain, dim, accent, good, warning, bad, code, keyword };
enum class Face : std::uint8_t {
  regular,
  bold,
  italic,
  struck,
  chip,
  marked,
  cursor,
  added,
  removed,
  added_word,
  removed_word
};

using app::now;
using Words = std::vector<std::string>;
using Handler = std::function<void()>;

struct Span {
  Span(std::string_view raw, Tone its_tone, Face its_face = Face::regular, Handler click = {});
  Span(const std::convertible_to<std::string_view> auto& plain) : Span(plain, Tone::plain) {}

  std::string text;
  Tone tone;
  Face face;
  Handler on_click;
};

using Line = std::vector<Span>;
using Lines = std::vector<Line>;

int cells(std::string_view text);
int cells(const Line& line);
Span gap(int width);
Line operator+(Line start, const Line& end);

void append(Lines& lines, const Lines& more);
// Each with `margin` before it.
Lines indented(Lines lines, const Line& margin);
// The first few. The last ends in an ellipsis if there were more.
Lines at_most(Lines lines, std::size_t count, int width);

// Ends in an ellipsis if it was cut.
Line clipped(const Line& line, int width);
// Exactly that wide, with `right` at the end. If they do not fit, `left` gives way.
Line spread(const Line& left, const Line& right, int width);
// At newlines and spaces, and inside a word that is too long for a line, as Korean may be.
Lines wrapped(const Line& text, int width);
// The items with spaces between them, and none divided.
Lines flowed(const Lines& items, int width);

}  // namespace cmdq::tui
