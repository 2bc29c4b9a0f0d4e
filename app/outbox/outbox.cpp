#include "app/outbox/outbox.hpp"

#include "app/outbox/delivery.hpp"
#include "app/sessions/live_sessions.hpp"
#include "app/setup/first_use.hpp"
#include "app/tasks/preparing.hpp"
#include "core/store/task_edits.hpp"

namespace cmdq::app {
namespace {

// A session that has ended can be named by its project too, while something is held for it.
engine::Target named_target(Context& context, const std::string& typed) {
  std::vector<LiveSession> choices = live_sessions(context);
  for (const Conversation& conversation : context.store().conversations_with_outboxes()) {
    if (std::ranges::none_of(choices, [&](const LiveSession& each) {
          return each.target.conversation.id == conversation.id;
        })) {
      choices.push_back(
          {.target = engine::target_of(context.store(), conversation), .title = "(ended)"});
    }
  }
  if (const auto found = match(context, choices, typed)) {
    return found->target;
  }
  return find_named_session(context, typed).target;
}

}  // namespace

std::vector<OutboxView> list_outboxes(Context& context, const std::optional<std::string>& session) {
  std::vector<OutboxView> views;
  for (const Conversation& conversation :
       session ? std::vector{named_target(context, *session).conversation}
               : context.store().conversations_with_outboxes()) {
    if (const outbox::Outbox outbox = load_outbox(context.store(), conversation);
        !outbox.entries.empty()) {
      views.push_back(
          {conversation, outbox, why_undelivered(context, {.conversation = conversation}, outbox)});
    }
  }
  return views;
}

std::vector<OutboxView> arrange_outbox(Context& context, const std::string& session,
                                       const outbox::Order& order) {
  engine::Target target = named_target(context, session);
  const outbox::Outbox outbox = change_outbox(
      context, target, [&](outbox::Outbox& changed) { carry_out(changed, order, now()); });
  if (outbox.entries.empty()) {
    return {};
  }
  return {{target.conversation, outbox, why_undelivered(context, target, outbox)}};
}

std::vector<TaskView> queue_outbox(Context& context, const std::string& session, bool todo) {
  context.caller.require_person();
  engine::Target target = named_target(context, session);
  check_resumable(target);
  transcript_of(context.store(), target);
  Task task{.conversation = target.conversation,
            .targets_session = true,
            .status = todo ? Status::todo : Status::queued};
  record_search_path(context.caller, task);
  context.require_config();
  require_permissions_settled(context, task);
  const auto shell = callers_shell(context, task.conversation.path);

  std::vector<TaskView> added;
  outbox::Outbox outbox;
  context.edit([&](store::Store& store) {
    outbox = load_outbox(store, target.conversation);
    std::vector<outbox::EntryId> moved;
    std::vector<Task> tasks;
    for (const outbox::Entry& entry : outbox.entries) {
      if (entry.delivery == outbox::Delivery::waiting) {
        task.prompt = as_prompt(entry);
        task.created_at = now();
        tasks.push_back(store.task(store::add_task(store, task, std::nullopt).id));
        give_shell(store, tasks.back(), shell);
        moved.push_back(entry.id);
      }
    }
    confirm(outbox, moved);
    save_outbox(store, target, outbox);
    added = explain(context, std::move(tasks), BrokerState::running);
  });
  ring_plugins(context.paths());
  if (!outbox.entries.empty()) {
    context.notice(message(
        "unconfirmed_stays",
        "what may have been sent already stays held. `cmdq held send` marks it as unsent."));
  }
  return added;
}

std::size_t count_outbox(Context& context, ConversationId conversation) {
  return context.store().outbox_of(conversation).entries.size();
}

}  // namespace cmdq::app
