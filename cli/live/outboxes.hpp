#pragma once

#include "cli/context.hpp"
#include "core/live/targets.hpp"
#include "core/outbox/outbox.hpp"

// A session's outbox, for those who reach it from outside the session.
namespace cmdq::cli {

// What a client that has gone was sending counts as unconfirmed.
outbox::Outbox load_outbox(store::Store& store, const Conversation& conversation);
// Gives the conversation a row only while it needs one. Call it inside a write transaction.
void save_outbox(store::Store& store, live::Target& target, outbox::Outbox& outbox);

// Has each live session's plugin look at its outbox again. That needs no broker.
void ring_plugins(const os::Paths& paths);

// One durable edit, of which the session is told. Returns the outbox as it is then.
outbox::Outbox change_outbox(Context& context, live::Target& target,
                             const std::function<void(outbox::Outbox&)>& change);

struct Sent {
  bool is_delivered = false;
  std::string why_not;
};
// Holds it, and waits a moment to see whether it goes. `also` is part of the same transaction.
Sent send_to(Context& context, live::Target& target, outbox::Entry entry,
             const std::function<void(store::Store&)>& also = {});
std::string describe_sent(const live::Target& target, const Sent& sent);
void report_sent(const Context& context, const live::Target& target, const Sent& sent);

// Why nothing is leaving it, as far as can be told from outside.
std::string why_held(Context& context, const live::Target& target, const outbox::Outbox& outbox);

}  // namespace cmdq::cli
