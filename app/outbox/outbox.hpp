#pragma once

#include "app/tasks/view.hpp"
#include "core/engine/targets.hpp"
#include "core/outbox/order.hpp"

// Prompts for live sessions: those that wait in an outbox, agents' proposals, and saved snippets.
// `session` is a project's name, a session, a bookmark or a terminal.
namespace cmdq::app {

// outbox.cpp
struct OutboxView {
  Conversation conversation;
  outbox::Outbox outbox;
  Message why_waiting;
};
// Those that have entries; of every session, if none is named.
std::vector<OutboxView> list_outboxes(Context& context, const std::optional<std::string>& session);
std::vector<OutboxView> arrange_outbox(Context& context, const std::string& session,
                                       const outbox::Order& order);
// Makes tasks of its entries.
std::vector<TaskView> queue_outbox(Context& context, const std::string& session, bool todo);
std::size_t count_outbox(Context& context, ConversationId conversation);

// tell.cpp
enum class Fate : std::uint8_t { delivered, held, proposed };
constexpr std::array<std::string_view, 3> names_of(Fate /*tag*/) {
  return {"delivered", "held", "proposed"};
}
struct Sent {
  Conversation to;
  Fate fate = Fate::held;
  Message why_held;
  std::optional<std::int64_t> proposal;

  Message outcome() const;
};
// From an agent it is only a proposal, which a person has to approve.
Sent tell_session(Context& context, const std::string& session, const std::string& words);
std::vector<outbox::Proposal> list_proposals(Context& context);
Sent approve_proposal(Context& context, const std::string& which);
// Returns those that are left.
std::vector<outbox::Proposal> reject_proposal(Context& context, const std::string& which);

// snippets.cpp. A project's own, and the shared ones that those do not hide. With no project, all.
std::vector<outbox::Snippet> list_snippets(Context& context,
                                           const std::optional<std::string>& directory);
outbox::Snippet named_snippet(Context& context, const std::string& directory,
                              const std::string& name);
// Replacing one needs consent, unless the caller has been editing it.
outbox::Snippet save_snippet(Context& context, outbox::Snippet snippet, bool is_edit);
outbox::Snippet remove_snippet(Context& context, const std::string& directory,
                               const std::string& name);
// It goes ahead of what waits, as soon as the session is idle.
Sent send_snippet(Context& context, const engine::Target& target, const std::string& words);

}  // namespace cmdq::app
