#include "app/sessions/attaching.hpp"

#include "core/attachments/copies.hpp"
#include "core/engine/policy.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

using attachments::Attachment;

bool may_fetch_pages(Context& context, const Task& task) {
  const Agent agent = task.conversation.agent;
  const agents::Policy policy = engine::client_policy(
      context.config().for_path(task.conversation.project()), agent, task.options);
  const auto allows_it = [](const std::string& rule) { return rule.starts_with("WebFetch"); };
  return !traits_of(agent).has_permission_rules ||
         policy.permission_mode == engine::unchecked_mode(agent) ||
         std::ranges::any_of(policy.allow, allows_it) ||
         std::ranges::any_of(task.options.allow, allows_it);
}

}  // namespace

void edit_with_attachments(Context& context, const std::vector<NewAttachment>& typed,
                           Allowed allowed,
                           const std::function<void(const attachments::List&)>& change) {
  using attachments::Kind;
  if (!typed.empty()) {
    context.caller.require_outside_run();
  }
  attachments::List given;
  for (const auto& [kind, value] : typed) {
    Attachment attachment{.name = value};
    if (kind != Kind::file) {
      attachment =
          kind == Kind::link ? attachments::make_link(value) : attachments::make_memo(value);
    }
    attachments::add(given, std::move(attachment));
  }
  const auto commit = [&] {
    context.edit([&](store::Store& /*same*/) { change(given); }, allowed);
  };
  if (std::ranges::count(given, Kind::file, &Attachment::kind) == 0) {
    commit();
    return;
  }
  const attachments::Copies copies(context.paths());
  try {
    for (Attachment& each : given) {
      if (each.kind == Kind::file) {
        each = copies.add(context.caller.path_to(each.name), context.settings().max_file_mb);
      }
    }
    commit();
  } catch (...) {
    copies.keep_only(context.store().attached_copies());
    throw;
  }
  copies.keep_only(context.store().attached_copies());  // With --key, nothing may have been added.
}

attachments::List attach(Context& context, ConversationId conversation, attachments::List given,
                         std::optional<TaskId> owner, std::optional<TaskId> new_task) {
  if (given.empty()) {
    return given;
  }
  attachments::List list = context.store().attachments_of(conversation);
  for (Attachment& each : given) {
    each.task = owner;
    each.number = attachments::add(list, each);
  }
  context.store().save(conversation, list);
  for (const Task& task : context.store().tasks_in(conversation)) {
    if (is_finished(task.status) || task.status == Status::running || task.id == new_task) {
      continue;
    }
    const std::vector<int> named = expand(next_message(task, ""), list, {}).named;
    for (const Attachment& each : given) {
      if (std::ranges::count(named, each.number) > 0) {
        context.notice(message("gets_new_attachment", "{} will be sent the new attachment {}.",
                               label(task.id), each.number));
      }
    }
  }
  return given;
}

void delete_unused_copies(Context& context) {
  if (std::filesystem::exists(context.paths().attachments())) {
    const attachments::Copies copies(context.paths());
    copies.keep_only(context.store().attached_copies());
  }
}

attachments::Expansion expansion_for(Context& context, const Task& task) {
  const std::string message =
      task.status == Status::running || task.status == Status::done ? "" : next_message(task, "");
  if (!text::contains(message, "[")) {
    return {};
  }
  return expand(message, context.store().attachments_of(task.conversation.id),
                context.paths().attachments());
}

void check_markers(Context& context, const Task& task) {
  const Message problem = expansion_for(context, task).problem;
  if (problem.empty()) {
    return;
  }
  if (task.status != Status::todo) {
    throw BadInput(message("attach_or_escape",
                           "{}. Attach it, or put a backslash before the [ to send it as text.",
                           problem));
  }
  context.notice(message(
      "attach_later", "{}. Unless `cmdq attachment add {}` gives it one, the task will need you.",
      problem, number(task.id)));
}

void notice_unusable(Context& context, const Task& task, const attachments::List& added) {
  const attachments::Expansion expansion = expansion_for(context, task);
  if (!expansion.left_out.empty()) {
    context.notice(expansion.left_out);
  }
  for (const Attachment& each : added) {
    if (std::ranges::count(expansion.named, each.number) == 0) {
      context.notice(
          message("attachment_unnamed",
                  "attachment {} reaches the agent only once a prompt has [attach] or [attach:{}].",
                  each.number, each.number));
    } else if (each.kind == attachments::Kind::link && !may_fetch_pages(context, task)) {
      context.notice(
          message("link_needs_rule",
                  "to open link {} the agent needs a rule such as --allow WebFetch, here or in "
                  "Claude's own settings. `cmdq attachment save-text` gives it the page instead.",
                  each.number));
    }
  }
}

}  // namespace cmdq::app
