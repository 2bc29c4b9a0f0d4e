#include "cli/terminal.hpp"

#include <sys/ioctl.h>

#include <algorithm>
#include <iostream>
#include <stdexcept>

#include "core/config/config.hpp"
#include "core/language/language.hpp"
#include "core/os/paths.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

bool speaks_as_cq = false;

std::string worded(std::string_view line) {
  return text::harmless(speaks_as_cq ? text::replace_all(line, "`cmdq ", "`cq ") : line);
}

// It says nothing of broken settings, since the command that reads them does.
std::string language_setting() {
  try {
    const os::Path file = os::Paths::from_environment().config_file();
    return config::parse(config::read_text(file), file).global.language;
  } catch (const std::exception&) {
    return "auto";
  }
}

bool to_terminal() {
  static const bool is_terminal = ::isatty(STDOUT_FILENO) == 1;
  return is_terminal;
}

void write_out(std::string_view bytes) {
  os::write_all(STDOUT_FILENO, bytes, "the output");
}

std::string painted(const std::string& safe_text, Style style) {
  if (style == Style::plain || !to_terminal() || os::env("NO_COLOR") || os::env("TERM") == "dumb") {
    return safe_text;
  }
  return "\x1b[" + std::to_string(static_cast<int>(style)) + "m" + safe_text + "\x1b[0m";
}

}  // namespace

void speak_as_codex_queue() {
  speaks_as_cq = true;
}

void print(std::string_view line, Style style) {
  write_out(painted(worded(line), style) + '\n');
}

void print(const Message& line, Style style) {
  print_quoted(say(line), style);
}

std::string program_name() {
  return speaks_as_cq ? "cq" : "cmdq";
}

std::string say(const Message& message) {
  static const language::Language language(language_setting(), program_name());
  return language.say(message);
}

std::string say_in_english(const Message& message) {
  return language::Language("en", program_name()).say(message);
}

Message advice_to_add_yes() {
  return message("add_yes", " Nothing was changed; add --yes to go ahead.");
}

void print_quoted(std::string_view text, Style style) {
  in_pieces(text,
            [style](std::string_view piece) { write_out(painted(text::harmless(piece), style)); });
  write_out("\n");
}

void in_pieces(std::string_view text, const std::function<void(std::string_view)>& on_piece) {
  constexpr std::size_t piece_bytes = std::size_t{1} << 20U;
  while (!text.empty()) {
    const std::size_t size = std::max<std::size_t>(text::first_bytes(text, piece_bytes).size(), 1);
    on_piece(text.substr(0, size));
    text.remove_prefix(size);
  }
}

void print_data(std::string_view bytes) {
  if (to_terminal()) {
    write_out(text::harmless(bytes));
  } else {
    write_out(bytes);
  }
}

void note(std::string_view message) {
  std::cerr << "cmdq: " + worded(message) + '\n';
}

std::optional<std::size_t> terminal_width() {
  winsize size{};
  if (!to_terminal() || ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) {
    return std::nullopt;
  }
  return size.ws_col;
}

std::vector<Styled> headings(const std::vector<std::string>& names) {
  std::vector<Styled> row;
  row.reserve(names.size());
  for (const std::string& name : names) {
    row.push_back({name, Style::bold});
  }
  return row;
}

void print_table(const std::vector<std::vector<Styled>>& rows) {
  constexpr std::size_t gap = 2;
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column + 1 < row.size(); ++column) {
      widths[column] =
          std::max(widths[column], text::width(text::one_line(row[column].text)) + gap);
    }
  }
  const std::size_t line_width = terminal_width().value_or(std::string::npos);
  std::string table;
  for (const auto& row : rows) {
    std::size_t used = 0;
    std::size_t column_start = 0;
    for (std::size_t column = 0; column < row.size() && column_start < line_width; ++column) {
      const std::string cell =
          text::fit(text::one_line(row[column].text), line_width - column_start);
      if (!cell.empty()) {
        table.append(column_start - used, ' ').append(painted(cell, row[column].style));
        used = column_start + text::width(cell);
      }
      column_start += widths[column];
    }
    table += '\n';
  }
  write_out(table);
}

bool can_ask() {
  return ::isatty(STDIN_FILENO) == 1;
}

bool can_show_screen() {
  return can_ask() && ::isatty(STDOUT_FILENO) == 1 && os::env("TERM") != "dumb";
}

std::string ask_for_text(std::string_view question) {
  std::cerr << question;
  std::string answer;
  if (!std::getline(std::cin, answer)) {
    throw Refusal(
        message("not_answered", "the question was not answered, so nothing was changed."));
  }
  return std::string(text::trim(answer));
}

std::string ask(std::string_view question) {
  return text::lower(ask_for_text(question));
}

void confirm(const std::string& consequence, bool is_agreed) {
  if (is_agreed) {
    return;
  }
  if (!can_ask()) {
    throw NeedsConsent(verbatim(consequence));
  }
  if (const std::string answer = ask(text::harmless(consequence) + " Go ahead? [y/N] ");
      answer != "y" && answer != "yes") {
    throw Refusal(message("declined", "nothing was changed."));
  }
}

std::string short_path(const std::string& path) {
  const std::string home = os::env("HOME").value_or("/");
  return (path + '/').starts_with(home + '/') ? "~" + path.substr(home.size()) : path;
}

}  // namespace cmdq::cli
