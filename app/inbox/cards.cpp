#include "app/inbox/inbox.hpp"
#include "app/sessions/naming.hpp"
#include "app/tasks/view.hpp"
#include "core/agents/client.hpp"
#include "core/engine/stale_cards.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {

std::vector<CardView> list_cards(Context& context) {
  store::Store& store = context.store();
  engine::close_stale_cards(store, context.paths(), now());
  const auto snapshot = store.read();
  std::vector<CardView> views;
  for (const inbox::Card& card : store.open_cards()) {
    const std::string told =
        card.kind == inbox::Kind::tell ? std::get<inbox::Text>(store.content_of(card)).text : "";
    views.push_back({.card = card,
                     .summary = joined({card.summary, after_colon(told)}),
                     .project = store.project_of(card.path)});
  }
  return views;
}

std::vector<inbox::Card> cards_of_sessions(Context& context) {
  return context.store().cards_of_sessions();
}

std::optional<CardView> peek_at_card(Context& context, inbox::CardId id) {
  const auto card = context.store().find_card(id);
  if (!card) {
    return std::nullopt;
  }
  CardView view{*card, card->summary, context.store().content_of(*card)};
  view.project = context.store().project_of(card->path);
  if (card->kind == inbox::Kind::task && !card->closed) {
    for (const TaskView& task : views_of(context, {card->task.value_or(TaskId{})})) {
      view.next_step = task.next_step;
    }
  }
  return view;
}

CardView show_card(Context& context, inbox::CardId id) {
  const inbox::Card card = find_card(context, id);
  if (card.kind == inbox::Kind::review && !card.closed && context.caller.is_person()) {
    edit_changes(context, card, [](inbox::Changes& /*only_read*/) {});
  }
  return peek_at_card(context, id).value_or(CardView{card, card.summary});
}

inbox::CardId parse_card_id(const std::string& typed) {
  const std::string word = text::lower(text::trim(typed));
  if (const auto id =
          text::parse_number<std::int64_t>(word.substr(word.starts_with('c') ? 1 : 0))) {
    return inbox::CardId{*id};
  }
  throw BadInput(
      word.starts_with('#')
          ? message("task_is_no_card",
                    "{} is a task's id. A card's looks like c7, and `cmdq inbox` lists them.", word)
          : message("no_such_card", "there is no card \"{}\". `cmdq inbox` lists them.", typed));
}

inbox::Card find_card(Context& context, inbox::CardId id) {
  engine::close_stale_cards(context.store(), context.paths(), now());
  if (auto card = context.store().find_card(id)) {
    return std::move(*card);
  }
  if (number(id) > 0 && context.store().has_given_out(id)) {
    throw Refusal(
        message("card_gone", "{} has gone. `cmdq inbox` lists the open ones.", label(id)));
  }
  throw BadInput(
      message("no_such_card", "there is no card \"{}\". `cmdq inbox` lists them.", number(id)));
}

void require_open(store::Store& store, inbox::CardId id) {
  const auto card = store.find_card(id);
  if (!card) {
    throw Refusal(
        message("card_gone", "{} has gone. `cmdq inbox` lists the open ones.", label(id)));
  }
  if (card->closed) {
    throw Refusal(message("card_closed", "{} has closed: {}.", label(id), *card->closed));
  }
}

inbox::Changes edit_changes(Context& context, const inbox::Card& card,
                            const std::function<void(inbox::Changes&)>& change) {
  if (card.kind != inbox::Kind::review && card.kind != inbox::Kind::quiz) {
    throw BadInput(message("not_a_review",
                           "{} is no review. `cmdq inbox {}` says how to answer it.",
                           label(card.id), label(card.id)));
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

engine::Target session_of(Context& context, const inbox::Card& card) {
  std::string id = card.session_id.value_or("");
  for (const engine::Session& session : open_sessions(context)) {
    if (session.pid == card.client.pid && session.state != board::SessionState::ended) {
      id = session.id;
      break;
    }
  }
  return engine::target_of(context.store(), {Agent::claude, agents::claude_home(card.home)}, id,
                           card.path);
}

}  // namespace cmdq::app
