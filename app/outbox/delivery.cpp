#include "app/outbox/delivery.hpp"

#include "app/sessions/naming.hpp"
#include "core/os/platform.hpp"
#include "core/store/store.hpp"

namespace cmdq::app {
namespace {

// Other commands may have given it a row, or taken that away, since it was looked up.
void refresh(store::Store& store, engine::Target& target) {
  if (const auto session = target.conversation.session_id) {
    target = engine::target_of(store, target.home, *session, target.conversation.path);
  }
}

}  // namespace

outbox::Outbox load_outbox(store::Store& store, const Conversation& conversation) {
  outbox::Outbox found = store.outbox_of(conversation.id);
  if (!os::process_birth(found.client)) {
    give_up_claims(found);
  }
  return found;
}

void save_outbox(store::Store& store, engine::Target& target, outbox::Outbox& outbox) {
  Conversation& conversation = target.conversation;
  if (conversation.id == ConversationId{}) {
    if (outbox.entries.empty() && !outbox.limited_until) {
      return;
    }
    conversation = stored_conversation(store, target);
  }
  store.save(conversation.id, outbox);
  if (outbox == outbox::Outbox() && store.attachments_of(conversation.id).empty()) {
    store.erase_if_unused(conversation.id);
  }
}

void ring_plugins(const os::Paths& paths) {
  os::make_private_directory(paths.outbox_bell().parent_path());
  os::write_file(paths.outbox_bell(), ".");
}

outbox::Outbox change_outbox(Context& context, engine::Target& target,
                             const std::function<void(outbox::Outbox&)>& change) {
  context.caller.require_person();
  outbox::Outbox outbox;
  context.edit_quietly([&](store::Store& store) {
    refresh(store, target);
    outbox = load_outbox(store, target.conversation);
    change(outbox);
    save_outbox(store, target, outbox);
  });
  ring_plugins(context.paths());
  return outbox;
}

Sent send_to(Context& context, engine::Target target, outbox::Entry entry,
             const std::function<void(store::Store&)>& also) {
  entry.held_at = now();
  outbox::Outbox outbox = change_outbox(context, target, [&](outbox::Outbox& changed) {
    add_entry(changed, entry);
    if (also) {
      also(context.store());
    }
  });
  const outbox::EntryId id = std::ranges::max(outbox.entries, {}, &outbox::Entry::id).id;
  Sent sent{.to = target.conversation, .why_held = why_undelivered(context, target, outbox)};
  if (!sent.why_held.empty()) {
    return sent;
  }
  if (os::poll_until(Seconds(3), [&] {
        outbox = context.store().outbox_of(target.conversation.id);
        return !row_of(outbox, id);
      })) {
    return {.to = target.conversation, .fate = Fate::delivered};
  }
  const Message reason = why_undelivered(context, target, outbox);
  sent.why_held = reason.empty() ? message("not_taken_yet",
                                           "the session has not taken it yet; it may have a menu "
                                           "open, or have started before `cmdq setup`")
                                 : reason;
  return sent;
}

Message why_undelivered(Context& context, const engine::Target& target,
                        const outbox::Outbox& outbox) {
  using board::SessionState;
  const auto sessions = open_sessions(context);
  const auto found =
      std::ranges::find(sessions, target.conversation.session_id, &engine::Session::id);
  const SessionState state = found == sessions.end() ? SessionState::ended : found->state;
  if (state == SessionState::ended && !outbox.entries.empty()) {
    return message("session_not_open", "the session is not open");
  }
  return why_waiting(
      outbox,
      {.in_turn = state == SessionState::working, .in_dialog = state == SessionState::needs_input},
      now());
}

}  // namespace cmdq::app
