#pragma once

#include <optional>

#include "core/queue/decide.hpp"
#include "core/store/store.hpp"

namespace cmdq::broker {

// Adds the digest to the event feed when it is due: at the first budget.back_at after a task has
// ended or, with none set, when several have ended and the queue has drained. Returns when to look
// again. Call it inside a write transaction.
std::optional<Millis> tend_digest(store::Store& store, const DecisionInput& input,
                                  const Decision& decision, WallTime now);

}  // namespace cmdq::broker
