#include "app/input.hpp"
#include "app/outbox/delivery.hpp"
#include "app/sessions/live_sessions.hpp"
#include "core/language/refusal.hpp"
#include "core/store/store.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

outbox::Proposal named_proposal(store::Store& store, const std::string& typed) {
  std::vector<std::string> ids;
  for (outbox::Proposal& proposal : store.proposals()) {
    if (ids.emplace_back(std::to_string(proposal.id)) == text::trim(typed)) {
      return std::move(proposal);
    }
  }
  throw BadInput(message("no_such_proposal", "there is no proposal {}. {}", typed,
                         ids.empty()
                             ? message("none_waiting", "None is waiting.")
                             : message("there_are", "There are: {}.", text::join(ids, ", "))));
}

Sent propose(Context& context, const LiveSession& to, const std::string& words) {
  const Caller& caller = context.caller;
  outbox::Proposal proposal{.sender = (caller.is_run() ? "a queued task in " : "an agent in ") +
                                      os::short_path(caller.directory),
                            .at = now(),
                            .text = words};
  context.edit(
      [&](store::Store& store) {
        if (store.proposals().size() >= outbox::max_entries) {
          throw Refusal(message("too_many_proposals",
                                "{} messages await approval already, which is the limit.",
                                outbox::max_entries));
        }
        proposal.conversation = stored_conversation(
            store, engine::target_of(store, to.target.home, session_id_of(to.target),
                                     to.target.conversation.path));
        store.insert(proposal);
        store.insert(Event{
            .at = now(),
            .kind = EventKind::needs_input,
            .path = proposal.conversation.path,
            .title =
                message("proposal_waits", "A message for {} awaits your approval", to.project()),
            .detail = message("see_inbox", "{} — `cmdq inbox`", text::opening_line(words, 200))});
      },
      Allowed::also_inside_a_run);
  return {.to = proposal.conversation, .fate = Fate::proposed, .proposal = proposal.id};
}

}  // namespace

Message Sent::outcome() const {
  if (proposal) {
    return message("stored_as_proposal",
                   "Stored as proposal {}. It is not sent until the person approves it, with `cmdq "
                   "held approve {}` in their own shell.",
                   *proposal, *proposal);
  }
  return fate == Fate::delivered
             ? message("delivered_to", "Delivered to {}.", project_name(to.path))
             : message("held_for", "Held for {} ({}).", project_name(to.path), why_held);
}

Sent tell_session(Context& context, const std::string& session, const std::string& words) {
  std::vector<LiveSession> choices = live_sessions(context);
  // One that is closed until a reset gets the message once it has been reopened.
  std::ranges::copy_if(
      all_terminals(context), std::back_inserter(choices),
      [](const LiveSession& each) { return each.state == Activity::waiting_limit; });
  const LiveSession to = pick(context, choices, session, phrase("live session"));
  check_text(words);
  return context.caller.is_person()
             ? send_to(context, to.target, {.text = words, .source = outbox::Source::told})
             : propose(context, to, words);
}

std::vector<outbox::Proposal> list_proposals(Context& context) {
  return context.store().proposals();
}

Sent approve_proposal(Context& context, const std::string& which) {
  const outbox::Proposal proposal = named_proposal(context.store(), which);
  return send_to(context, engine::target_of(context.store(), proposal.conversation),
                 {.text = proposal.text, .source = outbox::Source::told},
                 [&](store::Store& store) { store.erase(named_proposal(store, which)); });
}

std::vector<outbox::Proposal> reject_proposal(Context& context, const std::string& which) {
  context.caller.require_person();
  context.edit_quietly([&](store::Store& store) { store.erase(named_proposal(store, which)); });
  return list_proposals(context);
}

}  // namespace cmdq::app
