#include "cli/tui/inbox/page.hpp"

#include <algorithm>

#include "cli/live/addressee.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli::tui {

Call Page::answer(Words options) const {
  options.insert(options.begin(), {"answer", shown_.id()});
  return {.words = std::move(options), .then = [&desk = desk_](const std::string& output) {
            desk.messages.clear();  // That the card has closed is no news to one who answered it.
            desk.tell(desk.language().retell(text::trim(output)));
          }};
}

Offer Page::answering(const std::string& key, const std::string& label,
                      const Words& options) const {
  return {key, label, [&desk = desk_, call = answer(options)] { desk.run(call); }};
}

Offer Page::writing(const std::string& key, const Request& request, const Words& options) const {
  return {key, request.title, [&desk = desk_, request, call = answer(options)] {
            ask_and_run(desk, request, [call](const std::string& typed) {
              Call whole = call;
              if (!text::is_blank(typed)) {
                whole.words.push_back("--text=" + typed);
              }
              return whole;
            });
          }};
}

Offer Page::refusing() const {
  return writing("n",
                 {.title = desk_.say("Refuse"),
                  .hint = desk_.say("Say why, or just press Enter."),
                  .kind = Answer::text},
                 {"--deny"});
}

std::unique_ptr<Page> page_for(Desk& desk, const Shown& shown) {
  switch (shown.card.kind) {
    case inbox::Kind::question:
      return question_page(desk, shown);
    case inbox::Kind::review:
      return review_page(desk, shown);
    case inbox::Kind::quiz:
      return quiz_page(desk, shown);
    default:
      return text_page(desk, shown);
  }
}

std::string title_of(Desk& desk, const inbox::Card& card) {
  const std::array kinds{desk.say("Permission"), desk.say("File edit"), desk.say("Question"),
                         desk.say("Plan"),       desk.say("Review"),    desk.say("Quiz"),
                         desk.say("Message"),    desk.say("Task")};
  return kinds.at(static_cast<std::size_t>(card.kind)) + " · " +
         text::one_line(project_name(card.path)) + (card.task ? " · " + label(*card.task) : "");
}

Element draw_card(Painter& painter, const Line& title, Page& page, Size size) {
  ftxui::Elements rows = page.rows(painter, {size.width - 4, size.height - 2});
  for (Element& row : rows) {
    row = ftxui::hbox({painter.line({gap(1)}), std::move(row)});
  }
  return painter.box(title + Line{{"  " + page.position(), Tone::warning}}, std::move(rows), size,
                     true);
}

Lines diff_row_lines(const git::DiffRow& row, int width) {
  constexpr int gutter = 6;
  constexpr std::array tones{Tone::accent, Tone::plain, Tone::good, Tone::bad, Tone::dim};
  Lines lines = wrapped({{text::revealed(row.text), tones.at(static_cast<std::size_t>(row.kind))}},
                        width - gutter);
  const int number = row.new_line > 0 ? row.new_line : row.old_line;
  for (Line& line : lines) {
    line =
        spread(
            {},
            {{number > 0 && &line == lines.data() ? std::to_string(number) + ' ' : " ", Tone::dim}},
            gutter) +
        line;
  }
  return lines;
}

Lines file_diff_lines(Desk& desk, const git::FileDiff& file, int width) {
  Lines lines = wrapped(file_heading(desk, file), width);
  for (const git::DiffRow& row : rows_of(file)) {
    append(lines, diff_row_lines(row, width));
  }
  return lines;
}

Line file_heading(Desk& desk, const git::FileDiff& file) {
  return {{text::revealed(file.path), Tone::plain, Face::bold},
          {"  " + desk.language().retell(describe_change(file)), Tone::warning}};
}

void append(Lines& lines, const Lines& more) {
  lines.insert(lines.end(), more.begin(), more.end());
}

ftxui::Elements window_on(Painter& painter, const Lines& lines, int& top, int height) {
  const int count = static_cast<int>(lines.size());
  top = std::clamp(top, 0, std::max(count - height, 0));
  ftxui::Elements rows;
  for (int index = top; index < std::min(top + height, count); ++index) {
    rows.push_back(painter.line(lines[static_cast<std::size_t>(index)]));
  }
  return rows;
}

}  // namespace cmdq::cli::tui
