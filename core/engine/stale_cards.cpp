#include "core/engine/stale_cards.hpp"

#include <algorithm>

#include "core/agents/interactive/session_file.hpp"
#include "core/engine/open_sessions.hpp"
#include "core/os/platform.hpp"

namespace cmdq::engine {
namespace {

using agents::ProcessStatus;

bool is_alive(inbox::Process process) {
  return process.pid > 0 && os::process_birth(process.pid) == process.birth;
}

// After a Yes in the session's own dialog the hook runs on, and only the client's file tells.
bool has_stopped_waiting(const inbox::Card& card, WallTime now) {
  constexpr Seconds dialog_opens_within{3};
  const auto file = agents::read_session_file(card.home, card.client.pid);
  return file && (file->status == ProcessStatus::idle || file->status == ProcessStatus::busy) &&
         (file->status_at > card.at || now > card.at + dialog_opens_within);
}

// A terminal that is closed until a reset comes back.
bool has_terminal(store::Store& store, const inbox::Card& card) {
  return std::ranges::any_of(store.terminals(), [&](const Terminal& terminal) {
    return terminal.conversation.session_id == card.session_id;
  });
}

bool is_on_board(const os::Paths& paths, const inbox::Card& card, WallTime now) {
  return std::ranges::any_of(settle_sessions(read_board(paths), now), [&](const Session& session) {
    return session.id == card.session_id && session.state != board::SessionState::ended;
  });
}

Message what_is_left_of(store::Store& store, const inbox::Card& card) {
  if (card.kind == inbox::Kind::review &&
      !std::get<inbox::Changes>(store.content_of(card)).comments.empty()) {
    return message("comments_are_left", "`cmdq inbox {}` still has your unsent comments",
                   number(card.id));
  }
  return card.proposal ? message("proposal_is_left", "`cmdq held proposals` still has the message")
                       : Message();
}

}  // namespace

inbox::Process process_with(pid_t id) {
  return {.pid = id, .birth = os::process_birth(id).value_or(0)};
}

std::optional<Message> why_stale(store::Store& store, const os::Paths& paths,
                                 const inbox::Card& card, WallTime now) {
  if (is_prompt(card.kind)) {
    if (!is_alive(card.client)) {
      return phrase("its session has ended");
    }
    if (!card.is_left_to_dialog() && !is_alive(card.hook)) {
      return phrase("its hook has disconnected");
    }
    if (!card.task && has_stopped_waiting(card, now)) {
      return inbox::no_longer_awaited();
    }
  } else if (!card.task && !is_alive(card.client) && !has_terminal(store, card) &&
             !is_on_board(paths, card, now)) {
    return joined({phrase("its session has ended"), what_is_left_of(store, card)}, "; ");
  }
  return std::nullopt;
}

std::map<inbox::CardId, Message> stale_cards(store::Store& store, const os::Paths& paths,
                                             WallTime now) {
  std::map<inbox::CardId, Message> stale;
  for (const inbox::Card& card : store.cards_of_sessions()) {
    if (auto why = why_stale(store, paths, card, now)) {
      stale.emplace(card.id, std::move(*why));
    }
  }
  return stale;
}

void close_stale_cards(store::Store& store, const os::Paths& paths, WallTime now) {
  if (const auto stale = stale_cards(store, paths, now); !stale.empty()) {
    auto transaction = store.write();
    for (const auto& [id, why] : stale) {
      store.close(id, why);
    }
    transaction.commit();
  }
}

}  // namespace cmdq::engine
