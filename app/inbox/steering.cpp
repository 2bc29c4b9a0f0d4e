#include "app/inbox/inbox.hpp"
#include "app/landing/landing.hpp"
#include "app/outbox/outbox.hpp"
#include "app/sessions/naming.hpp"
#include "app/tasks/tasks.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {

Message change_model_at(Context& context, inbox::CardId id, const std::string& model) {
  context.caller.require_person();
  const inbox::Card card = find_card(context, id);
  if (card.task) {
    edit_task(context, *card.task, {.model = model});
    return message("model_changed", "{} goes on with that model.", label(*card.task));
  }
  return send_snippet(context, session_of(context, card),
                      "/model " + (text::is_blank(model) ? "default" : text::one_line(model)))
      .outcome();
}

Message ask_for_pull_request_at(Context& context, inbox::CardId id) {
  context.caller.require_person();
  const inbox::Card card = find_card(context, id);
  if (card.task) {
    return open_pull_request(context, *card.task, false).outcome();
  }
  return tell_session(context, session_id_of(session_of(context, card)),
                      "When this work is finished, commit it on a branch of its own, push that, "
                      "and open a pull request.")
      .outcome();
}

}  // namespace cmdq::app
