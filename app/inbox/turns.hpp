#pragma once

#include <stdexcept>

#include "app/context.hpp"
#include "core/inbox/card.hpp"

namespace cmdq::app {

// The snapshots around a session's turns, and the review or quiz that they yield. `session` is a
// card with no more than the session filled in.

// Thrown once a session, which then goes on unreviewed rather than slowly.
struct NoSnapshot : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void begin_turn(Context& context, const inbox::Card& session, const std::string& prompt_id,
                bool was_mid_turn);
void end_turn(Context& context, const inbox::Card& session);

}  // namespace cmdq::app
