#pragma once

#include "app/outbox/outbox.hpp"

// For operations: a session's outbox, as it is reached from outside the session.
namespace cmdq::app {

// What a client that has gone was sending counts as unconfirmed.
outbox::Outbox load_outbox(store::Store& store, const Conversation& conversation);
// Gives the conversation a row only while it needs one. Call it inside a write transaction.
void save_outbox(store::Store& store, engine::Target& target, outbox::Outbox& outbox);
// Has each live session's plugin look at its outbox again. That needs no broker.
void ring_plugins(const os::Paths& paths);

// One durable edit, of which the session is told. Returns the outbox as it is then.
outbox::Outbox change_outbox(Context& context, engine::Target& target,
                             const std::function<void(outbox::Outbox&)>& change);
// Adds it, and waits a moment to see whether it goes. `also` is part of the same transaction.
Sent send_to(Context& context, engine::Target target, outbox::Entry entry,
             const std::function<void(store::Store&)>& also = {});
// Why nothing is leaving it, as far as can be told from outside.
Message why_undelivered(Context& context, const engine::Target& target,
                        const outbox::Outbox& outbox);

}  // namespace cmdq::app
