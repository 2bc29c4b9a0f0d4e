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

Element draw_card(Painter& painter, const Line& title, Page& page, Size size, Lines above) {
  append(above, page.rows({size.width - 4, size.height - 2 - static_cast<int>(above.size())}));
  return painter.box(title + Line{{"  " + page.position(), Tone::warning}}, above, size, true);
}

}  // namespace cmdq::tui
