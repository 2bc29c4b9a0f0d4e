#include "tui/inbox/page.hpp"

#include "app/sessions/naming.hpp"
#include "core/text/text.hpp"

namespace cmdq::tui {

Page::Answering Page::answer() const {
  return
      [&ui = ui_, id = shown_.card.id, rehearse = shown_.rehearse](const app::Response& response) {
        if (rehearse) {
          return Call{.then = [rehearse] { rehearse(nullptr); }};
        }
        return call(app::answer_card, id, response).then([&ui](const app::Answered& answered) {
          ui.messages.clear();  // That the card has closed is no news to one who answered it.
          ui.tell(ui.say(answered.outcome));
        });
      };
}

Offer Page::answering(const std::string& key, const std::string& label,
                      const app::Response& response) const {
  return {key, label, [&ui = ui_, answering = answer()(response)] { ui.run(answering); }};
}

Offer Page::writing(const std::string& key, const Request& request,
                    const app::Response& response) const {
  const auto with_text = [response, call_for = answer()](const std::string& typed) {
    app::Response whole = response;
    whole.replies.push_back({typed});
    return call_for(whole);
  };
  return {key, request.title,
          [&ui = ui_, request, with_text] { ask_and_run(ui, request, with_text); }};
}

Offer Page::refusing() const {
  return writing("n",
                 {.title = ui_.say("Refuse"),
                  .hint = ui_.say("Say why, or just press Enter."),
                  .kind = Answer::text},
                 {.denies = true});
}

std::unique_ptr<Page> page_for(Ui& ui, const Shown& shown) {
  switch (shown.card.kind) {
    case inbox::Kind::question:
      return question_page(ui, shown);
    case inbox::Kind::review:
      return review_page(ui, shown);
    case inbox::Kind::quiz:
      return quiz_page(ui, shown);
    default:
      return text_page(ui, shown);
  }
}

std::string title_of(Ui& ui, const inbox::Card& card) {
  const std::array kinds{ui.say("Permission"), ui.say("File edit"), ui.say("Question"),
                         ui.say("Plan"),       ui.say("Review"),    ui.say("Quiz"),
                         ui.say("Message"),    ui.say("Task")};
  return kinds.at(static_cast<std::size_t>(card.kind)) + " · " +
         text::one_line(app::project_name(app::project_of(ui.context(), card.path))) +
         (card.task ? " · " + label(*card.task) : "");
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

Lines file_diff_lines(Ui& ui, const git::FileDiff& file, int width) {
  Lines lines = wrapped(file_heading(ui, file), width);
  for (const git::DiffRow& row : rows_of(file)) {
    append(lines, diff_row_lines(row, width));
  }
  return lines;
}

Line file_heading(Ui& ui, const git::FileDiff& file) {
  return {{text::revealed(file.path), Tone::plain, Face::bold},
          {"  " + ui.say(describe_change(file)), Tone::warning}};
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

}  // namespace cmdq::tui
