#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/store/store.hpp"

namespace cmdq::engine {

// A card lasts only while somebody waits for it, and a crash or a key in the session tells nobody.

inbox::Process process_with(pid_t id);

// Unset while its session, and the hook if it has one, are still there and waiting.
std::optional<Message> why_stale(store::Store& store, const os::Paths& paths,
                                 const inbox::Card& card, WallTime now);

// Of all the open cards.
std::map<inbox::CardId, Message> stale_cards(store::Store& store, const os::Paths& paths,
                                             WallTime now);

// Writes only if there are any. Call it outside a transaction.
void close_stale_cards(store::Store& store, const os::Paths& paths, WallTime now);

}  // namespace cmdq::engine
