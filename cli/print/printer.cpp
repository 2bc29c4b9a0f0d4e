#include "cli/print/printer.hpp"

#include <sys/ioctl.h>

#include <iostream>

#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

// It says nothing of broken settings, since the command that reads them does.
std::string language_setting() {
  try {
    const os::Path file = os::Paths::from_environment().config_file();
    return config::parse(config::read_text(file), file).global.language;
  } catch (const std::exception&) {
    return "auto";
  }
}

}  // namespace

std::vector<Styled> headings(const std::vector<std::string>& names) {
  std::vector<Styled> row;
  row.reserve(names.size());
  for (const std::string& name : names) {
    row.push_back({name, Style::bold});
  }
  return row;
}

std::string Printer::words(const Message& message) const {
  return (language_ ? *language_ : language_.emplace(language_setting(), program_)).say(message);
}

std::string Printer::english(const Message& message) const {
  return message.empty() ? "" : language::Language("en", program_).say(message);
}

std::string Printer::advice(std::string_view english) const {
  return text::replace_all(english, "`cmdq ", '`' + program_ + ' ');
}

void Printer::line(std::string_view text, Style style) const {
  if (text.empty()) {
    write("\n");
  }
  text::in_pieces(text, [&](std::string_view piece) {
    write(painted(text::harmless(piece), style) + (piece.end() == text.end() ? "\n" : ""));
  });
}

void Printer::data(std::string_view bytes) const {
  is_terminal() ? write(text::harmless(bytes)) : write(bytes);
}

void Printer::table(Table rows) const {
  constexpr std::size_t gap = 2;
  std::vector<std::size_t> widths;
  for (auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      std::string& cell = row[column].text;
      cell = cell.empty() ? cell : text::one_line(cell);
      if (column + 1 < row.size()) {
        widths[column] = std::max(widths[column], text::width(cell) + gap);
      }
    }
  }
  const std::size_t line_width = width().value_or(std::string::npos);
  std::string lines;
  for (const auto& row : rows) {
    std::size_t used = 0;
    std::size_t column_start = 0;
    for (std::size_t column = 0; column < row.size() && column_start < line_width; ++column) {
      if (!row[column].text.empty()) {
        const std::string cell = text::fit(row[column].text, line_width - column_start);
        lines.append(column_start - used, ' ').append(painted(cell, row[column].style));
        used = column + 1 < row.size() ? column_start + text::width(cell) : used;
      }
      column_start += widths[column];
    }
    lines += '\n';
  }
  write(lines);
}

void Printer::note(std::string_view text) {
  std::cerr << "cmdq: " + text::harmless(text) + '\n';
}

std::optional<std::size_t> Printer::width() const {
  winsize size{};
  if (!is_terminal() || ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) {
    return std::nullopt;
  }
  return size.ws_col;
}

bool Printer::is_terminal() const {
  static const bool is_output_a_terminal = ::isatty(STDOUT_FILENO) == 1;
  return text_ == nullptr && is_output_a_terminal;
}

std::string Printer::painted(const std::string& safe_text, Style style) const {
  if (style == Style::plain || !is_terminal() || os::env("NO_COLOR") || os::env("TERM") == "dumb") {
    return safe_text;
  }
  return (style == Style::on_paper ? "\x1b[30;" : "\x1b[") +
         std::to_string(static_cast<int>(style)) + "m" + safe_text + "\x1b[0m";
}

void Printer::write(std::string_view bytes) const {
  text_ == nullptr ? os::write_all(STDOUT_FILENO, bytes, "the output") : void(text_->append(bytes));
}

}  // namespace cmdq::cli
