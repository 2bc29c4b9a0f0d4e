#include "core/live/cards.hpp"

#include <algorithm>

#include "core/agents/claude/session_file.hpp"
#include "core/live/sessions.hpp"
#include "core/os/platform.hpp"

namespace cmdq::live {
namespace {

using agents::claude::ProcessStatus;

bool is_alive(inbox::Process process) {
  return process.pid > 0 && os::process_birth(process.pid) == process.birth;
}

// After a Yes in the session's own dialog the hook runs on, and only the client's file tells.
bool has_stopped_waiting(const inbox::Card& card, WallTime now) {
  constexpr Seconds dialog_opens_within{3};
  const auto file = agents::claude::read_session_file(card.home, card.client.pid);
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

std::string what_is_left_of(store::Store& store, const inbox::Card& card) {
  if (card.kind == inbox::Kind::review &&
      !std::get<inbox::Changes>(store.content_of(card)).comments.empty()) {
    return "; `cmdq inbox " + std::to_string(number(card.id)) + "` still has your unsent comments";
  }
  return card.proposal ? "; `cmdq held proposals` still has the message" : "";
}

}  // namespace

inbox::Process process_with(pid_t id) {
  return {.pid = id, .birth = os::process_birth(id).value_or(0)};
}

std::optional<std::string> why_stale(store::Store& store, const os::Paths& paths,
                                     const inbox::Card& card, WallTime now) {
  if (is_prompt(card.kind)) {
    if (!is_alive(card.client)) {
      return "its session has ended";
    }
    if (!card.is_left_to_dialog() && !is_alive(card.hook)) {
      return "its hook has disconnected";
    }
    if (!card.task && has_stopped_waiting(card, now)) {
      return inbox::no_longer_awaited;
    }
  } else if (!card.task && !is_alive(card.client) && !has_terminal(store, card) &&
             !is_on_board(paths, card, now)) {
    return "its session has ended" + what_is_left_of(store, card);
  }
  return std::nullopt;
}

std::map<inbox::CardId, std::string> stale_cards(store::Store& store, const os::Paths& paths,
                                                 WallTime now) {
  std::map<inbox::CardId, std::string> stale;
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

}  // namespace cmdq::live
