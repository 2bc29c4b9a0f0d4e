#include "tui/terminal_panel.hpp"

#include "app/outbox/outbox.hpp"
#include "tui/session_panels.hpp"
#include "tui/side_panels.hpp"

namespace cmdq::tui {

TerminalPanel::TerminalPanel(Ui& ui, const std::string& terminal)
    : ui_(ui), terminal_(app::named_terminal(ui.context(), terminal)) {}

void TerminalPanel::open(const std::string& name) {
  const std::string session = terminal_.conversation.session_id.value_or("");
  if (name == "history") {
    open_history(ui_, session);
  } else if (name == "attachments") {
    open_attachments(ui_, session, [this](const std::string& numbers) {
      ui_.run({[id = terminal_.id, numbers](app::Context& context) {
                 app::paste_attachments(context, id, numbers);
               },
               [this] { is_closed = true; }, Wait::until_done});
    });
  } else {
    open_snippets(ui_, terminal_.conversation.path,
                  [this](const std::string& words) { return ways_to_send(words); });
  }
  has_opened_ = true;
}

Offers TerminalPanel::ways_to_send(const std::string& words) {
  const auto sending = [this](const std::string& text) {
    return Call{
        call(app::send_snippet, app::describe_terminal(ui_.context(), terminal_).target, text).work,
        [this] { is_closed = true; }, Wait::until_done};
  };
  const Request request{
      .title = ui_.say("Edit and run once"), .initial = words, .kind = Answer::text};
  return {{"enter", ui_.say("Run"), [this, sending, words] { ui_.run(sending(words)); }},
          {"E", request.title, [this, sending, request] { ask_and_run(ui_, request, sending); }}};
}

// It stays in front only to say why the panel could not be opened.
Element TerminalPanel::draw(Painter& painter, Size /*room*/) {
  is_closed = is_closed || (has_opened_ && &ui_.front() == this);
  return painter.line({});
}

Offers TerminalPanel::offers() {
  return {{"esc", ui_.say("Back"), [this] { is_closed = true; }}};
}

}  // namespace cmdq::tui
