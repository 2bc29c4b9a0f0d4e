#include "cli/inbox/named_card.hpp"

#include "core/language/refusal.hpp"
#include "core/live/cards.hpp"
#include "core/live/sessions.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {

inbox::Card named_card(Context& context, const std::string& typed) {
  const std::string_view word = text::trim(typed);
  const inbox::CardId id{
      text::parse_number<std::int64_t>(word.substr(word.starts_with('#') ? 1 : 0)).value_or(0)};
  live::close_stale_cards(context.store(), context.paths(), now());
  if (auto card = context.store().find_card(id)) {
    return std::move(*card);
  }
  if (number(id) > 0 && context.store().has_given_out(id)) {
    throw Refusal(
        message("card_gone", "{} has gone. `cmdq inbox` lists the open ones.", label(id)));
  }
  throw BadInput(
      message("no_such_card", "there is no card \"{}\". `cmdq inbox` lists them.", typed));
}

void require_open(store::Store& store, inbox::CardId id) {
  const auto card = store.find_card(id);
  if (!card) {
    throw Refusal(
        message("card_gone", "{} has gone. `cmdq inbox` lists the open ones.", label(id)));
  }
  if (card->closed) {
    throw Refusal(message("card_closed", "{} has closed: {}.", label(id), phrase(*card->closed)));
  }
}

inbox::Changes edit_changes(Context& context, const inbox::Card& card,
                            const std::function<void(inbox::Changes&)>& change) {
  if (card.kind != inbox::Kind::review && card.kind != inbox::Kind::quiz) {
    throw BadInput(message("not_a_review",
                           "{} is no review. `cmdq inbox {}` says how to answer it.",
                           label(card.id), number(card.id)));
  }
  inbox::Changes changes;
  context.edit_quietly([&](store::Store& store) {
    require_open(store, card.id);
    changes = std::get<inbox::Changes>(store.content_of(card));
    change(changes);
    changes.is_read = true;
    store.save(card.id, changes);
  });
  return changes;
}

live::Target session_of(Context& context, const inbox::Card& card) {
  std::string id = card.session_id.value_or("");
  for (const live::Session& session :
       live::settle_sessions(live::read_board(context.paths()), now())) {
    if (session.pid == card.client.pid && session.state != board::SessionState::ended) {
      id = session.id;
      break;
    }
  }
  return live::target_of(context.store(), {Agent::claude, live::resolved(card.home)}, id,
                         card.path);
}

}  // namespace cmdq::cli
