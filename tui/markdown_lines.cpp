#include "tui/markdown_lines.hpp"

#include <numeric>

#include "core/text/text.hpp"
#include "export/markdown.hpp"

namespace cmdq::tui {
namespace {

Face face_of(const exporting::Look& look) {
  if (look.bold) {
    return Face::bold;
  }
  if (look.struck) {
    return Face::struck;
  }
  return look.italic ? Face::italic : Face::regular;
}

Line line_of(const exporting::Text& text, std::optional<Tone> heading = {}) {
  Line line;
  for (const exporting::Span& span : text) {
    const Tone usual = span.look.link ? Tone::accent : heading.value_or(Tone::plain);
    line.emplace_back(span.text, span.look.code ? Tone::code : usual,
                      heading ? Face::bold : face_of(span.look));
  }
  return line;
}

std::string repeated(std::string_view piece, int count) {
  std::string whole;
  for (; count > 0; --count) {
    whole += piece;
  }
  return whole;
}

// The widest give way first.
std::vector<int> column_widths(const exporting::Table& table, int room) {
  std::vector<int> widths(table.columns.size(), 2);
  for (const auto& row : table.rows) {
    for (std::size_t column = 0; column < std::min(row.size(), widths.size()); ++column) {
      widths[column] =
          std::clamp(cells(line_of(row[column])), widths[column], std::max(room, widths[column]));
    }
  }
  for (int excess = std::accumulate(widths.begin(), widths.end(), 0) - room;
       excess > 0 && std::ranges::max(widths) > 2; --excess) {
    --*std::ranges::max_element(widths);
  }
  return widths;
}

struct LayOut {
  int width;

  Lines operator()(const exporting::Prose& prose) const {
    return wrapped(line_of(prose.text), width);
  }

  Lines operator()(const exporting::Heading& heading) const {
    return wrapped(line_of(heading.text, heading.level <= 2 ? Tone::accent : Tone::plain), width);
  }

  Lines operator()(const exporting::Rule& /*rule*/) const {
    return {{{repeated("─", width), Tone::dim}}};
  }

  Lines operator()(const exporting::Code& code) const {
    const std::string_view text = code.text;
    Lines lines =
        wrapped({{text.substr(0, text.find_last_not_of('\n') + 1), Tone::code}}, width - 2);
    for (Line& line : lines) {
      line.insert(line.begin(), {"▏ ", Tone::dim});
    }
    return lines;
  }

  Lines operator()(const exporting::Table& table) const {
    const std::vector<int> widths =
        column_widths(table, width - (3 * (static_cast<int>(table.columns.size()) - 1)));
    Lines lines;
    for (const auto& row : table.rows) {
      const bool is_heading = lines.empty();
      std::ranges::move(row_lines(table, row, widths, is_heading), std::back_inserter(lines));
      if (is_heading) {
        std::vector<std::string> rules(widths.size());
        std::ranges::transform(widths, rules.begin(), [](int each) { return repeated("─", each); });
        lines.push_back({{text::join(rules, "─┼─"), Tone::dim}});
      }
    }
    return lines;
  }

  static Lines row_lines(const exporting::Table& table, const std::vector<exporting::Text>& row,
                         const std::vector<int>& widths, bool is_heading) {
    std::vector<Lines> columns;
    std::size_t height = 1;
    for (std::size_t column = 0; column < widths.size(); ++column) {
      const Line cell =
          column < row.size()
              ? line_of(row[column], is_heading ? std::optional(Tone::plain) : std::nullopt)
              : Line();
      height = std::max(height, columns.emplace_back(wrapped(cell, widths[column])).size());
    }
    Lines lines(height);
    for (std::size_t column = 0; column < widths.size(); ++column) {
      columns[column].resize(height);
      for (std::size_t at = 0; at < height; ++at) {
        const Line& part = columns[column][at];
        lines[at] = std::move(lines[at]) + Line{{column == 0 ? "" : " │ ", Tone::dim}} +
                    (table.columns[column] == exporting::Alignment::right
                         ? spread({}, part, widths[column])
                         : spread(part, {}, widths[column]));
      }
    }
    return lines;
  }
};

Line margin_of(const std::vector<exporting::Level>& levels, bool is_first_line) {
  constexpr int bullet_cells = 3;
  Line margin;
  for (const exporting::Level& level : levels) {
    if (level.is_quote) {
      margin.emplace_back("┃ ", Tone::dim);
    } else {
      margin.emplace_back(is_first_line ? level.bullet : "", Tone::accent);
      margin.push_back(
          gap(std::max(bullet_cells, cells(level.bullet) + 1) - cells(margin.back().text)));
    }
  }
  return margin;
}

}  // namespace

Lines markdown_lines(std::string_view source, int width) {
  Lines lines;
  bool follows_tight_item = false;
  for (const exporting::Block& block : exporting::parse_markdown(text::harmless(source))) {
    const auto* prose = std::get_if<exporting::Prose>(&block.content);
    const bool is_tight = prose != nullptr && prose->is_tight;
    if (!(std::exchange(follows_tight_item, is_tight) && is_tight) && !lines.empty()) {
      lines.emplace_back();
    }
    bool is_first = true;
    const int room = std::max(width - cells(margin_of(block.levels, true)), 10);
    for (const Line& line : std::visit(LayOut{room}, block.content)) {
      lines.push_back(margin_of(block.levels, std::exchange(is_first, false)) + line);
    }
  }
  return lines;
}

}  // namespace cmdq::tui
