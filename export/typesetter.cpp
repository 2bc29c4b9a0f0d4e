#include "export/typesetter.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/text/text.hpp"
#include "export/markdown.hpp"

namespace cmdq::exporting {
namespace {

constexpr Colour grey = 0x656D76;
constexpr Colour accent = 0x0969DA;
constexpr Colour border = 0xD0D7DE;
constexpr Colour shade = 0xF3F5F7;
constexpr Colour tint = 0xE8F1FD;
constexpr Colour paper = 0xFFFFFF;

constexpr Font body{};
constexpr Font small{.size = 8, .line_height = 13, .colour = grey};
constexpr Font listing{.size = 8.5, .line_height = 12, .is_monospaced = true};
constexpr Font cell{.size = 9, .line_height = 13};

constexpr double block_gap = 7;
constexpr double indent = 20;
constexpr double box_padding = 8;
constexpr double cell_padding = 5;
constexpr double hairline = 0.5;
// A heading keeps this much of what follows it on its page.
constexpr double company = 50;

constexpr Font bold(Font font) {
  font.is_bold = true;
  return font;
}

double height_of(std::size_t lines, const Font& font) {
  return static_cast<double>(lines) * font.line_height;
}

std::size_t lines_in(const std::vector<Paragraph>& cells) {
  return std::ranges::max_element(cells, {}, &Paragraph::size)->size();
}

double offset_for(Alignment alignment, double spare) {
  if (alignment == Alignment::left) {
    return 0;
  }
  return alignment == Alignment::centre ? spare / 2 : spare;
}

}  // namespace

void Typesetter::add(Part part, const std::string& text) {
  switch (part) {
    case Part::title:
      add_lines({{text}}, {.size = 18, .line_height = 26, .is_bold = true});
      break;
    case Part::subtitle:
      add_lines({{text}}, small);
      break;
    case Part::label:
      gap_ = 20;
      make_room(small.line_height + company);
      add_lines({{text}}, {.size = 8, .line_height = 15, .is_bold = true, .colour = accent});
      break;
    case Part::question:
      add_box(text, body, tint);
      break;
    case Part::reply:
      for (Block& block : parse_markdown(text)) {
        // The items of a tight list are close to each other, and not to what follows the list.
        gap_ = block.levels.empty() ? std::max(gap_, block_gap) : gap_;
        levels_ = std::move(block.levels);
        std::visit([this](const auto& content) { add(content); }, block.content);
      }
      levels_.clear();
      break;
  }
}

void Typesetter::finish() {
  number_page();
  pages_.finish(y_);
}

void Typesetter::add(const Prose& prose) {
  Font font = body;
  font.colour = std::ranges::any_of(levels_, &Level::is_quote) ? grey : ink;
  gap_ = prose.is_tight ? gap_ : std::max(gap_, block_gap);
  add_lines(prose.text, font);
  gap_ = prose.is_tight ? 2 : block_gap;
}

void Typesetter::add(const Heading& heading) {
  constexpr std::array<double, 6> sizes{15, 13, 11.5, 10.5, 10, 10};
  const double size = sizes.at(static_cast<std::size_t>(heading.level - 1));
  gap_ = std::max(gap_, std::floor(size * 0.8));
  make_room(size + company);
  add_lines(heading.text, {.size = size, .line_height = std::ceil(size * 1.5), .is_bold = true});
  gap_ = block_gap;
}

void Typesetter::add(const Code& code) {
  std::string text = text::replace_all(code.text, "\t", "    ");
  text.resize(text.size() - (text.ends_with('\n') ? 1 : 0));
  add_box(text, listing, shade);
}

void Typesetter::add(const Rule& /*rule*/) {
  fill(border, left(), take_strip(block_gap + 1) + (block_gap / 2), width(), 1);
  gap_ = block_gap;
}

void Typesetter::add(const Table& table) {
  const std::vector<double> widths = column_widths(table);
  const Cells headings = cells_of(table.rows.front(), widths, bold(cell));
  const double a_third = (pages_.bottom() - margin) / 3;
  const auto height = [&](const Cells& cells) {
    return std::min(height_of(lines_in(cells), cell) + (2 * cell_padding), a_third);
  };
  make_room(height(headings) + company);
  add_row(headings, table, widths, shade);
  for (auto row = table.rows.begin() + 1; row != table.rows.end(); ++row) {
    const Cells cells = cells_of(*row, widths, cell);
    if (make_room(height(cells)) && height(headings) < a_third) {
      add_row(headings, table, widths, shade);
    }
    add_row(cells, table, widths, paper);
  }
  gap_ = block_gap + 2;
}

void Typesetter::add_lines(const Text& text, const Font& font) {
  const Paragraph paragraph(fonts_, text, font, width());
  // Neither the first line nor the last is left alone on a page.
  for (std::size_t line = 0; line < paragraph.size(); ++line) {
    const std::size_t remaining = paragraph.size() - line;
    make_room(
        height_of(line == 0 || remaining == 2 ? std::min<std::size_t>(remaining, 2) : 1, font));
    const double top = take_strip(font.line_height);
    draw_bullets(top, font.line_height);
    paragraph.draw(pages_.pen(), line, left(), top);
  }
}

void Typesetter::add_box(const std::string& text, const Font& font, Colour colour) {
  const Paragraph paragraph(fonts_, {{text}}, font, width() - (2 * box_padding));
  make_room(height_of(std::min<std::size_t>(paragraph.size(), 4), font) + (2 * box_padding));
  for (std::size_t line = 0; line < paragraph.size(); ++line) {
    const double above = line == 0 ? box_padding - 2 : 0;
    const double height =
        above + font.line_height + (line + 1 == paragraph.size() ? box_padding - 2 : 0);
    const double top = take_strip(height);
    // Strips overlap, or a viewer would show seams between them.
    fill(colour, left(), top, width(), height + 1);
    draw_bullets(top + above, font.line_height);
    if (font.is_monospaced && paragraph.is_wrapped(line)) {
      // A hook in the padding, as wrapped code could pass for a new line of it.
      fill(grey, left() + 2.5, top + 2, hairline, 4.5);
      fill(grey, left() + 2.5, top + 6, 3.5, hairline);
    }
    paragraph.draw(pages_.pen(), line, left() + box_padding, top + above);
  }
  gap_ = block_gap + 2;
}

// Narrow columns get all that they need, and the others share the rest equally.
std::vector<double> Typesetter::column_widths(const Table& table) {
  std::vector<double> widths(table.columns.size());
  for (const std::vector<Text>& row : table.rows) {
    const Cells cells = cells_of(row, std::vector(widths.size(), width()),
                                 &row == table.rows.data() ? bold(cell) : cell);
    for (std::size_t column = 0; column < widths.size(); ++column) {
      widths[column] =
          std::max(widths[column], std::ceil(cells[column].widest()) + (2 * cell_padding) + 1);
    }
  }
  std::vector<double*> narrowest_first(widths.size());
  std::ranges::transform(widths, narrowest_first.begin(), [](double& each) { return &each; });
  std::ranges::sort(narrowest_first, {}, [](const double* each) { return *each; });
  double room = width();
  auto sharers = static_cast<double>(widths.size());
  for (double* each : narrowest_first) {
    *each = std::min(*each, room / sharers--);
    room -= *each;
  }
  return widths;
}

Typesetter::Cells Typesetter::cells_of(const std::vector<Text>& row,
                                       const std::vector<double>& widths, const Font& font) {
  Cells cells;
  for (std::size_t column = 0; column < row.size(); ++column) {
    cells.emplace_back(fonts_, row[column], font, widths[column] - (2 * cell_padding));
  }
  return cells;
}

void Typesetter::add_row(const Cells& cells, const Table& table, const std::vector<double>& widths,
                         Colour colour) {
  constexpr double edge = 3;
  const double total = std::reduce(widths.begin(), widths.end());
  const std::size_t lines = lines_in(cells);
  for (std::size_t line = 0; line < lines; ++line) {
    const double above = line == 0 ? edge : 0;
    const double height = above + cell.line_height + (line + 1 == lines ? edge : 0);
    const double top = take_strip(height);
    fill(colour, left(), top, total, height + hairline);
    draw_bullets(top + above, cell.line_height);
    double x = left();
    for (std::size_t column = 0; column < cells.size(); x += widths[column++]) {
      fill(border, x, top, hairline, height + hairline);
      if (line < cells[column].size()) {
        const double spare = widths[column] - (2 * cell_padding) - cells[column].width(line);
        cells[column].draw(pages_.pen(), line,
                           x + cell_padding + offset_for(table.columns[column], spare),
                           top + above);
      }
    }
    fill(border, x, top, hairline, height + hairline);
    if (line == 0) {
      fill(border, left(), top, total, hairline);
    }
  }
  fill(border, left(), y_, total, hairline);
}

double Typesetter::take_strip(double height) {
  make_room(height);
  const double top = y_ + std::exchange(gap_, 0);
  y_ = top + height;
  double x = margin;
  for (const Level& level : levels_) {
    if (level.is_quote) {
      fill(border, x + 4, top, 2.5, height + 1);
    }
    x += indent;
  }
  return top;
}

void Typesetter::draw_bullets(double top, double line_height) {
  double x = margin;
  for (Level& level : levels_) {
    x += indent;
    if (!level.bullet.empty()) {
      const Paragraph bullet(fonts_, {{std::exchange(level.bullet, "")}},
                             {.line_height = line_height}, page_width);
      bullet.draw(pages_.pen(), 0, x - 5 - bullet.width(0), top);
    }
  }
}

bool Typesetter::make_room(double height) {
  if (y_ + gap_ + height <= pages_.bottom()) {
    return false;
  }
  number_page();
  pages_.turn(y_);
  y_ = margin;
  gap_ = 0;
  return true;
}

void Typesetter::number_page() {
  if (format_ == Format::pdf) {
    const Paragraph number(fonts_, {{std::to_string(pages_.number())}}, small, page_width);
    number.draw(pages_.pen(), 0, (page_width - number.width(0)) / 2, pages_.bottom() + 16);
  }
}

void Typesetter::fill(Colour colour, double x, double y, double width, double height) const {
  set_colour(pages_.pen(), colour);
  cairo_rectangle(pages_.pen(), x, y, width, height);
  cairo_fill(pages_.pen());
}

double Typesetter::left() const {
  return margin + (indent * static_cast<double>(levels_.size()));
}

}  // namespace cmdq::exporting
