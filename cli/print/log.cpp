#include "cli/print/print.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

void print_tool_output(const Printer& out, std::string_view output) {
  constexpr std::size_t lines_shown = 6;
  const auto lines = text::split(text::trim(output), '\n');
  for (std::size_t index = 0; index < std::min(lines.size(), lines_shown); ++index) {
    out.line("    " + text::fit(lines[index], 300), Style::dim);
  }
  if (lines.size() > lines_shown) {
    out.say(message("more_output", "    … {}; --raw has all",
                    counted(lines.size() - lines_shown, "more line")),
            Style::dim);
  }
}

void print_log_entry(const Printer& out, const agents::LogEntry& entry) {
  switch (entry.kind) {
    case agents::EntryKind::note:
      out.line("-- " + entry.text, Style::dim);
      break;
    case agents::EntryKind::text:
      out.line(entry.text);
      break;
    case agents::EntryKind::tool:
      out.line("> " + entry.text, Style::cyan);
      break;
    case agents::EntryKind::output:
      print_tool_output(out, entry.text);
      break;
    case agents::EntryKind::error:
      out.line("! " + entry.text, Style::red);
      break;
  }
}

}  // namespace

app::LogListener log_printer(const Printer& out) {
  return {.on_run =
              [&out](int run, Stage stage, WallTime started_at) {
                out.line("-- " + out.words(app::describe_run(run, stage, started_at)), Style::dim);
              },
          .on_entry = [&out](int /*run*/,
                             const agents::LogEntry& entry) { print_log_entry(out, entry); }};
}

}  // namespace cmdq::cli
