#include "app/backlog/backlog.hpp"
#include "app/input.hpp"
#include "app/landing/job.hpp"
#include "app/sessions/attaching.hpp"
#include "app/setup/first_use.hpp"
#include "app/tasks/preparing.hpp"
#include "app/tasks/tasks.hpp"
#include "core/store/task_edits.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

// The task with the spec applied. It changes nothing in the store but a new account's name.
Task edited(Context& context, TaskId id, const TaskSpec& spec) {
  store::Store& store = context.store();
  const TargetSpec& target = spec.target;
  Chain chain = store.chain_of(id);
  const Agent agent = step_of(chain, id).conversation.agent;
  check_editable(step_of(chain, id));
  const bool was_in_worktree = step_of(chain, id).conversation.task_worktree() != nullptr;
  if (target.directory || target.session) {
    take_out_of_worktree(context, step_of(chain, id));
  }
  if (target.names_any()) {
    const Task& task = step_of(chain, id);
    if (task.targets_session && !target.session && !target.directory) {
      throw BadInput(message("session_has_account",
                             "a session belongs to its account. Add -C DIR to run in a new one."));
    }
    retarget(chain, id,
             engine::conversation_for(store, resolve_target(context, target, task.conversation)));
  }
  Task task = step_of(chain, id);
  if (task.conversation.agent != agent || spec.refreshes_variables) {
    record_search_path(context.caller, task);
  }
  apply_spec(spec, task);
  apply_spec_in_store(context, spec, task, was_in_worktree);
  return task;
}

// The steps of a chain move together.
void give_shell_along(store::Store& store, const Task& task, const Shell& shell, bool has_moved) {
  for (const Task& step : has_moved ? store.chain_of(task.id) : Chain{task}) {
    if (step.conversation.path == task.conversation.path) {
      give_shell(store, step, shell);
    }
  }
}

void relink(Context& context, const std::vector<std::string>& words, Task& task) {
  const bool clears = words.size() == 1 && text::is_blank(words.front());
  apply_links(context, clears ? std::vector<TaskId>() : select_tasks(context, {words}), task);
  context.store().require_no_cycle(task.id);
}

TaskView report_edit(Context& context, const Task& before, const Task& after) {
  notice_losses(context, before, after);
  TaskView view = view_of(context, after.id);
  if (is_finished(view.task.status) || view.task.status == Status::needs_input) {
    context.notice(message("applies_on_retry",
                           "the change is saved, and applies once `cmdq retry {}` queues it.",
                           number(after.id)));
  }
  return view;
}

}  // namespace

TaskView edit_task(Context& context, TaskId id, const TaskSpec& spec) {
  context.caller.require_outside_run();
  if (spec.prompt) {
    check_text(*spec.prompt);
  }
  context.require_config();
  const Task preview = [&] {
    const auto rolled_back = context.store().write();
    return edited(context, id, spec);
  }();
  check_can_run(context, spec, preview);
  ImageCopies images(context, spec.images);
  if (spec.grants_rights() || spec.target.names_any()) {
    require_permissions_settled(context, preview);
  }
  const TaskSpec settled = with_base_settled(context, spec, preview);
  // One project's variables must not follow a task into another.
  const bool changes_project =
      preview.conversation.project() != context.store().task(id).conversation.project();
  std::vector<std::string> replaced_images;
  Task before;
  Task task;
  context.edit([&](store::Store& store) {
    before = store.task(id);
    task = edited(context, id, settled);
    if (spec.prompt) {
      rewrite(task, *spec.prompt);
    }
    if (!spec.images.empty()) {
      replaced_images = std::exchange(task.options.images, images.names());
      task.prompt_delivered = task.prompt_delivered && task.options.images.empty();
    }
    if (spec.refreshes_variables && task.times_held > 0) {
      task.retry_at.reset();  // It was backing off from a fault in the old environment.
    }
    store::update_task(store, task);
    keep_followers_within_reach(context, task);
    if (!spec.after.empty()) {
      relink(context, spec.after, task);
    }
    if (spec.prompt) {
      check_markers(context, task);
    }
    // Under the lock, or the values that it hands over could start the task before this is saved.
    if (const auto shell = spec.refreshes_variables || changes_project
                               ? callers_shell(context, preview.conversation.project())
                               : std::nullopt) {
      give_shell_along(store, task, *shell, changes_project);
    }
  });
  images.keep();
  remove_images(context.paths(), replaced_images);
  if (spec.target.names_any()) {
    notice_delays(context, preview);
  }
  if (spec.merge || spec.no_check) {
    notice_if_unchecked(context, task);
  }
  return report_edit(context, before, task);
}

Task editable_task(Context& context, TaskId id) {
  context.caller.require_outside_run();
  Task task = context.store().task(id);
  check_editable(task);
  return task;
}

TaskView rewrite_prompt(Context& context, const Task& before, const std::string& prompt) {
  check_text(prompt);
  const Task task = change_task(context, before.id, [&](Task& current) {
    if (current.runs != before.runs || current.prompt != before.prompt) {
      throw Refusal(message("changed_while_editing",
                            "{} was started or edited while the editor was open.",
                            label(before.id)));
    }
    rewrite(current, prompt);
    check_markers(context, current);
  });
  return report_edit(context, before, task);
}

Task change_task(Context& context, TaskId id, const std::function<void(Task&)>& change) {
  Task task;
  context.edit([&](store::Store& store) {
    task = store.task(id);
    change(task);
    store.save(task);
  });
  return task;
}

void notice_losses(const Context& context, const Task& before, const Task& after) {
  if (before.prompt_delivered && before.conversation.id != after.conversation.id) {
    context.notice(message(
        "starts_over", "{} starts over with its prompt. What it has done so far is in session {}.",
        label(after.id), before.conversation.session_id.value_or("")));
  }
  if (before.follow_up && !after.follow_up) {
    context.notice(message("follow_up_replaced",
                           "the new prompt replaces what was still to be sent: {}",
                           text::fit(text::one_line(*before.follow_up), 200)));
  }
}

}  // namespace cmdq::app
