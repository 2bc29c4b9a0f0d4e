#include "tui/lines.hpp"

#include <ftxui/screen/string.hpp>

#include "core/text/text.hpp"

namespace cmdq::tui {
namespace {

// Terminals disagree on the width of joined emoji, so those are shown as their parts.
bool is_emoji_glue(std::string_view character) {
  return character == "\u200d" || character == "\ufe0e" || character == "\ufe0f" ||
         (character >= "\U0001F3FB" && character <= "\U0001F3FF");
}

// Only characters whose width FTXUI and utf8proc agree on, so that no row can shift.
std::string displayable(std::string_view raw) {
  if (std::ranges::all_of(raw, [](char c) { return c >= ' ' && c <= '~'; })) {
    return std::string(raw);
  }
  const std::string safe = text::replace_all(text::composed(text::harmless(raw)), "\t", "    ");
  std::string shown;
  for (std::string_view rest = safe; !rest.empty();) {
    const std::string character(text::first_character(rest));
    rest.remove_prefix(character.size());
    const int width = cells(character);
    if (character.size() == 1 ||
        (!is_emoji_glue(character) && ftxui::string_width(character) == width)) {
      shown += character;
    } else if (width > 0 && !is_emoji_glue(character)) {
      shown += "\ufffd";
    }
  }
  return shown;
}

class Wrapper {
 public:
  explicit Wrapper(int width) : width_(std::max(width, 2)) {}

  void add(const Span& span) {
    std::string_view rest = span.text;
    style_ = Span("", span.tone, span.face, span.on_click);
    lines_.back().push_back(style_);
    while (!rest.empty()) {
      const std::string_view word =
          rest.substr(0, std::max<std::size_t>(rest.find_first_of(" \n"), 1));
      rest.remove_prefix(word.size());
      add_word(word);
    }
  }

  Lines take() && { return std::move(lines_); }

 private:
  void add_word(std::string_view word) {
    const int width = cells(word);
    if (word == "\n" || (word == " " && used_ >= width_)) {
      break_line();
      return;
    }
    if (used_ + width > width_ && width <= width_) {
      break_line();
    }
    while (!word.empty()) {
      const std::string_view piece = width <= width_ ? word : text::first_character(word);
      word.remove_prefix(piece.size());
      if (used_ + cells(piece) > width_) {
        break_line();
      }
      lines_.back().back().text += piece;
      used_ += cells(piece);
    }
  }

  void break_line() {
    lines_.push_back({style_});
    used_ = 0;
  }

  int width_;
  int used_ = 0;
  Span style_{""};
  Lines lines_{{}};
};

}  // namespace

Span::Span(std::string_view raw, Tone its_tone, Face its_face, Handler click)
    : text(displayable(raw)), tone(its_tone), face(its_face), on_click(std::move(click)) {}

int cells(std::string_view text) {
  return static_cast<int>(text::width(text));
}

int cells(const Line& line) {
  int width = 0;
  for (const Span& span : line) {
    width += cells(span.text);
  }
  return width;
}

Span gap(int width) {
  return {std::string(static_cast<std::size_t>(std::max(width, 0)), ' ')};
}

Line operator+(Line start, const Line& end) {
  start.insert(start.end(), end.begin(), end.end());
  return start;
}

void append(Lines& lines, const Lines& more) {
  lines.insert(lines.end(), more.begin(), more.end());
}

Lines indented(Lines lines, const Line& margin) {
  for (Line& line : lines) {
    line.insert(line.begin(), margin.begin(), margin.end());
  }
  return lines;
}

Lines at_most(Lines lines, std::size_t count, int width) {
  if (lines.size() > count) {
    lines.resize(count);
    lines.back() = clipped(lines.back() + Line{{" …", Tone::dim}}, width);
  }
  return lines;
}

Line clipped(const Line& line, int width) {
  if (cells(line) <= width) {
    return line;
  }
  Line kept;
  for (const Span& span : line) {
    kept.push_back(span);
    if (cells(span.text) >= width) {
      kept.back().text = text::fit(span.text + "  ", static_cast<std::size_t>(std::max(width, 0)));
      break;
    }
    width -= cells(span.text);
  }
  return kept;
}

Line spread(const Line& left, const Line& right, int width) {
  const Line end = clipped(right, width);
  const Line start = clipped(left, width - cells(end) - (cells(end) == 0 ? 0 : 2));
  return start + Line{gap(width - cells(start) - cells(end))} + end;
}

Lines wrapped(const Line& text, int width) {
  Wrapper wrapper(width);
  for (const Span& span : text) {
    wrapper.add(span);
  }
  return std::move(wrapper).take();
}

Lines flowed(const Lines& items, int width) {
  Lines lines;
  for (const Line& item : items) {
    if (lines.empty() || cells(lines.back()) + 2 + cells(item) > width) {
      lines.push_back(item);
    } else {
      lines.back() = std::move(lines.back()) + Line{gap(2)} + item;
    }
  }
  return lines;
}

}  // namespace cmdq::tui
