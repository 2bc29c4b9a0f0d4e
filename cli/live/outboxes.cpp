#include "cli/live/outboxes.hpp"

#include <algorithm>

#include "cli/live/documents.hpp"
#include "cli/named_session.hpp"
#include "core/live/sessions.hpp"
#include "core/os/platform.hpp"
#include "core/os/process.hpp"

namespace cmdq::cli {
namespace {

using board::SessionState;

// Other commands may have given it a row, or taken that away, since it was looked up.
void refresh(store::Store& store, live::Target& target) {
  if (const auto session = target.conversation.session_id) {
    target = live::target_of(store, target.home, *session, target.conversation.path);
  }
}

SessionState state_of(Context& context, const live::Target& target) {
  const auto sessions = live::settle_sessions(live::read_board(context.paths()), now());
  const auto found =
      std::ranges::find(sessions, target.conversation.session_id, &live::Session::id);
  return found == sessions.end() ? SessionState::ended : found->state;
}

}  // namespace

outbox::Outbox load_outbox(store::Store& store, const Conversation& conversation) {
  outbox::Outbox found = store.outbox_of(conversation.id);
  if (!os::process_birth(found.client)) {
    give_up_claims(found);
  }
  return found;
}

void save_outbox(store::Store& store, live::Target& target, outbox::Outbox& outbox) {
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

outbox::Outbox change_outbox(Context& context, live::Target& target,
                             const std::function<void(outbox::Outbox&)>& change) {
  refuse_inside_an_agent();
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

Sent send_to(Context& context, live::Target& target, outbox::Entry entry,
             const std::function<void(store::Store&)>& also) {
  entry.held_at = now();
  outbox::Outbox outbox = change_outbox(context, target, [&](outbox::Outbox& changed) {
    hold(changed, entry);
    if (also) {
      also(context.store());
    }
  });
  const outbox::EntryId id = std::ranges::max(outbox.entries, {}, &outbox::Entry::id).id;
  if (std::string reason = why_held(context, target, outbox); !reason.empty()) {
    return {.why_not = std::move(reason)};
  }
  if (os::poll_until(Seconds(3), [&] {
        outbox = context.store().outbox_of(target.conversation.id);
        return !row_of(outbox, id);
      })) {
    return {.is_delivered = true};
  }
  const std::string reason = why_held(context, target, outbox);
  return {.why_not = reason.empty()
                         ? "the session has not taken it yet; it may have a menu open, or "
                           "have started before `cmdq setup`"
                         : reason};
}

std::string describe_sent(const live::Target& target, const Sent& sent) {
  const std::string project = project_name(target.conversation.path);
  return sent.is_delivered ? "Delivered to " + project + "."
                           : "Held for " + project + " (" + sent.why_not + ").";
}

void report_sent(const Context& context, const live::Target& target, const Sent& sent) {
  context.json ? json::print_sent(target.conversation, sent) : print(describe_sent(target, sent));
}

std::string why_held(Context& context, const live::Target& target, const outbox::Outbox& outbox) {
  const SessionState state = state_of(context, target);
  if (state == SessionState::ended && !outbox.entries.empty()) {
    return "the session is not open";
  }
  return why_waiting(
      outbox,
      {.in_turn = state == SessionState::working, .in_dialog = state == SessionState::needs_input},
      now());
}

}  // namespace cmdq::cli
