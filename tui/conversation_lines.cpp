#include "tui/conversation_lines.hpp"

#include "core/text/text.hpp"
#include "tui/markdown_lines.hpp"

namespace cmdq::tui {
namespace {

Lines with_mark(const Span& mark, Lines lines) {
  lines = indented(std::move(lines), {gap(cells(mark.text))});
  if (!lines.empty()) {
    lines.front().front() = mark;
  }
  return lines;
}

Lines lines_of_entry(Ui& ui, const app::FeedEntry& entry, int width, Output output) {
  const std::string words(text::trim(ui.say(entry.text)));
  switch (entry.kind) {
    case agents::EntryKind::text:
      return markdown_lines(words, width);
    case agents::EntryKind::tool:
      return with_mark(
          {"▸ ", Tone::accent},
          output == Output::whole
              ? wrapped({{words, Tone::accent}}, width - 2)
              : Lines{clipped({{text::opening_line(words, 400), Tone::accent}}, width - 2)});
    case agents::EntryKind::error:
      return with_mark({"! ", Tone::bad}, wrapped({{words, Tone::bad}}, width - 2));
    case agents::EntryKind::note:
      return {clipped({{"── " + text::one_line(words), Tone::dim}}, width)};
    case agents::EntryKind::output:
      break;
  }
  const auto more = std::ranges::count(words, '\n');
  const Line rest{{more > 0 ? ui.say("+{} lines", std::to_string(more)) : "", Tone::dim}};
  return with_mark(
      {"  └ ", Tone::dim},
      output == Output::whole
          ? wrapped({{words, Tone::dim}}, width - 4)
          : Lines{spread({{words.substr(0, words.find('\n')), Tone::dim}}, rest, width - 4)});
}

}  // namespace

Lines conversation_lines(Ui& ui, const std::deque<app::FeedEntry>& entries, Size room,
                         Output output) {
  Lines backwards;
  for (auto entry = entries.rbegin();
       entry != entries.rend() && std::ssize(backwards) < room.height; ++entry) {
    const Lines lines = lines_of_entry(ui, *entry, room.width, output);
    backwards.insert(backwards.end(), lines.rbegin(), lines.rend());
    const bool follows_a_call =
        entry + 1 != entries.rend() && entry[1].kind != agents::EntryKind::text;
    if (entry->kind == agents::EntryKind::text && follows_a_call) {
      backwards.emplace_back();
    }
  }
  backwards.resize(std::min(backwards.size(), static_cast<std::size_t>(std::max(room.height, 0))));
  return {backwards.rbegin(), backwards.rend()};
}

Lines exchange_lines(const app::Exchange& exchange, int width, std::size_t most) {
  Lines lines;
  for (const auto& [mark, words] : {std::pair("❯ ", exchange.prompt), {"● ", exchange.reply}}) {
    if (!words.empty()) {
      append(lines, with_mark({mark, Tone::accent},
                              at_most(wrapped({{text::one_line(words), Tone::dim}}, width - 2),
                                      most, width - 2)));
    }
  }
  return lines;
}

}  // namespace cmdq::tui
