#pragma once

#include <functional>
#include <string>

#include "cli/context.hpp"
#include "core/inbox/card.hpp"
#include "core/live/targets.hpp"

namespace cmdq::cli {

constexpr const char* card_help = "Its number in `cmdq inbox`";

// It may be closed. Throws std::invalid_argument if there has never been such a card, and
// std::runtime_error if it is long gone.
inbox::Card named_card(Context& context, const std::string& typed);

// Throws std::runtime_error, saying why, if it has closed by now. Inside a write transaction, that
// makes one of two answers the winner.
void require_open(store::Store& store, inbox::CardId id);

// One edit to an open review or quiz, which then counts as read. Returns the result.
inbox::Changes edit_changes(Context& context, const inbox::Card& card,
                            const std::function<void(inbox::Changes&)>& change);

// After a /clear, that is the session which its client has now.
live::Target session_of(Context& context, const inbox::Card& card);

}  // namespace cmdq::cli
