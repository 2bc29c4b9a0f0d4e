#include "app/backlog/backlog.hpp"
#include "app/input.hpp"
#include "app/landing/job.hpp"
#include "app/queue/broker_link.hpp"
#include "app/sessions/attaching.hpp"
#include "app/setup/first_use.hpp"
#include "app/tasks/preparing.hpp"
#include "app/tasks/tasks.hpp"
#include "core/engine/stage_order.hpp"
#include "core/store/task_edits.hpp"

namespace cmdq::app {
namespace {

void notice_settings_above(Context& context, const Task& task) {
  const std::string project = task.conversation.project();
  const config::Config& config = context.config();
  if (&config.for_path(project) != &config.global) {
    return;
  }
  const bool is_guarded = engine::RootCommands::for_task(task, config).guard(task);
  for (const auto& [directory, settings] : config.projects) {
    if (project.starts_with(directory + '/')) {
      const std::string above = os::short_path(directory);
      context.notice(message("settings_above",
                             "the settings of {}{} do not apply in {}. `-C {}` runs a task there.",
                             above,
                             is_guarded || settings.check == config.global.check
                                 ? Message()
                                 : message("with_its_check", ", with its check,"),
                             os::short_path(project), above));
    }
  }
}

std::optional<Conversation> conversation_to_join(Context& context, const TaskSpec& spec) {
  return spec.under ? std::optional(
                          context.store().chain_of(parse_task_id(*spec.under)).back().conversation)
                    : std::nullopt;
}

// Call it inside the transaction that adds the task.
Addition store_task(Context& context, const TaskSpec& spec, const Task& task,
                    std::optional<TaskId> under, const std::optional<Shell>& shell,
                    const attachments::List& given) {
  store::Store& store = context.store();
  for (const std::string& tag :
       context.caller.role == Role::run ? task.options.tags : std::vector<std::string>()) {
    require_tag_unused(store, tag);
  }
  const auto [id, is_new] = store::add_task(store, task, under);
  Task stored = store.task(id);
  if (is_new) {
    complete_new_task(context, spec, shell, stored);
  }
  if (is_new && !spec.after.empty()) {
    apply_links(context, select_tasks(context, {spec.after}), stored);
    if (under || std::ranges::count(stored.after, id) > 0) {
      store.require_no_cycle(id);
    }
    stored = store.task(id);
  }
  Addition added{.view = explain(context, {stored}, BrokerState::running).front(),
                 .is_new = is_new};
  if (is_new) {
    added.attached = attach(context, stored.conversation.id, given, id, id);
    check_markers(context, stored);
    added.view.task.left_out = expansion_for(context, stored).left_out;
  }
  return added;
}

// The broker takes in the newest figures, and on the first day learns from the saved sessions. So
// only after its pass can `add` say whether the learnt reserve holds the task.
void look_again_at_reserve(Context& context, TaskView& view) {
  if (!view.is_starting || !context.settings().learns_budget) {
    return;
  }
  const Learnt& learnt = context.store().learnt(view.task.conversation.account);
  if (learnt.had_figures && !learnt.habits.is_known()) {
    return;
  }
  if (await_pass(context.paths(), Seconds(5))) {
    for (TaskView& current : views_of(context, {view.task.id})) {
      if (current.is_over_budget) {
        view = std::move(current);
      }
    }
  }
}

}  // namespace

Task checked_task(Context& context, const TaskSpec& spec) {
  // An agent may propose work, but not the rights that it would run with, nor hide it in a chain.
  if (!spec.todo || spec.grants_rights() || spec.target.codex_home || spec.under) {
    context.caller.require_outside_run();
  }
  Task task{.prompt = spec.prompt.value_or(""),
            .targets_session = spec.target.session.has_value(),
            .status = spec.todo ? Status::todo : Status::queued};
  check_text(task.prompt);
  const auto base = conversation_to_join(context, spec);
  if (spec.under) {
    task.priority = context.store().chain_of(parse_task_id(*spec.under)).front().priority;
  }
  const engine::Target target = resolve_target(context, spec.target, base);
  task.conversation = target.conversation;
  apply_spec(spec, task);
  record_search_path(context.caller, task);
  context.require_config();
  check_can_run(context, spec, task);
  require_permissions_settled(context, task);
  require_billing_settled(context, task, target.home.directory);
  if (spec.needs_worktree() && !spec.under) {
    offer_init(context, task);
  }
  return task;
}

void complete_new_task(Context& context, const TaskSpec& spec, const std::optional<Shell>& shell,
                       Task& task) {
  give_shell(context.store(), task, shell);
  if (spec.needs_worktree() || spec.fallback_agent) {
    apply_spec_in_store(context, spec, task);
    context.store().save(task);
    task = context.store().task(task.id);
  }
}

Addition add_task(Context& context, const TaskSpec& spec) {
  const std::vector<TaskId> earlier =
      spec.after.empty() ? std::vector<TaskId>() : select_tasks(context, {spec.after});
  Task task = checked_task(context, spec);
  ImageCopies images(context, spec.images);
  task.options.images = images.names();
  const auto under = spec.under ? std::optional(parse_task_id(*spec.under)) : std::nullopt;
  const auto base = conversation_to_join(context, spec);
  const TaskSpec settled =
      with_base_settled(context, with_base_of(context, earlier, spec, task), task);
  const auto shell = callers_shell(context, task.conversation.path);

  Addition added;
  edit_with_attachments(
      context, spec.attachments, spec.todo ? Allowed::also_inside_a_run : Allowed::outside_runs,
      [&](const attachments::List& given) {
        // Again, since the store may have changed before it was locked.
        task.conversation =
            engine::conversation_for(context.store(), resolve_target(context, spec.target, base));
        task.created_at = now();
        added = store_task(context, settled, task, under, shell, given);
      });
  if (added.is_new) {
    images.keep();
    look_again_at_reserve(context, added.view);
    notice_delays(context, added.view.task);
    notice_if_unchecked(context, added.view.task);
    notice_settings_above(context, added.view.task);
    notice_unusable(context, added.view.task, added.attached);
  }
  return added;
}

}  // namespace cmdq::app
