#pragma once

#include "app/context.hpp"
#include "core/inbox/card.hpp"

namespace cmdq::app {

// Raises the card, and sleeps until it closes. Unset if it closed with no answer. A session's card
// needs the broker; a queued run's outlasts that, and needs the screen.
std::optional<inbox::Verdict> await_answer(Context& context, inbox::Card card,
                                           const inbox::Content& content, Seconds patience);

}  // namespace cmdq::app
