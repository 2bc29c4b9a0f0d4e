
#include "cli/attaching.hpp"
#include "cli/client.hpp"
#include "cli/commands/commands.hpp"
#include "cli/editor.hpp"
#include "cli/images.hpp"
#include "cli/permissions.hpp"
#include "cli/prompt_input.hpp"
#include "cli/shell.hpp"
#include "cli/target_options.hpp"
#include "cli/task_options.hpp"
#include "cli/task_view.hpp"
#include "cli/worktrees.hpp"
#include "core/queue/edits.hpp"
#include "core/store/arrange.hpp"

namespace cmdq::cli {
namespace {

// The task with the options applied. It changes nothing in the store but a new account's name.
Task edited(Context& context, TaskId id, const TargetOptions& target, const TaskOptions& options) {
  store::Store& store = context.store();
  Chain chain = store.chain_of(id);
  const Agent agent = step_of(chain, id).conversation.agent;
  check_editable(step_of(chain, id));
  const bool was_in_worktree = step_of(chain, id).conversation.task_worktree() != nullptr;
  if (target.names_path() || target.session) {
    take_out_of_worktree(context, step_of(chain, id));
  }
  if (target.any()) {
    const Task& task = step_of(chain, id);
    if (task.targets_session && !target.session && !target.names_path()) {
      throw BadInput(message("session_has_account",
                             "a session belongs to its account. Add -C DIR to run in a new one."));
    }
    retarget(chain, id, live::conversation_for(store, target.resolve(context, task.conversation)));
  }
  Task task = step_of(chain, id);
  if (task.conversation.agent != agent || options.refreshes_env()) {
    record_shell(task);
  }
  options.apply_to(task);
  options.apply_in_store(context, task, was_in_worktree);
  return task;
}

void edit_with_options(Context& context, TaskId id, const PromptInput& input,
                       const TargetOptions& target, const TaskOptions& options) {
  const auto prompt = input.is_given() ? std::optional(input.read()) : std::nullopt;
  context.require_config();
  const Task preview = [&] {
    const auto rolled_back = context.store().write();
    return edited(context, id, target, options);
  }();
  options.check_can_run(context, preview);
  ImageCopies images(context, options.images());
  if (options.grants_rights() || target.any()) {
    agree_on_permissions(context, preview);
  }

  // One project's variables must not follow a task into another.
  const bool changes_project =
      preview.conversation.project() != context.store().task(id).conversation.project();
  const auto shell = options.refreshes_env() || changes_project
                         ? this_shell(context, preview.conversation.project())
                         : std::nullopt;

  std::vector<std::string> replaced_images;
  Task before;
  Task task;
  context.edit([&](store::Store& store) {
    before = store.task(id);
    task = edited(context, id, target, options);
    if (prompt) {
      rewrite(task, *prompt);
    }
    if (!options.images().empty()) {
      replaced_images = std::exchange(task.options.images, images.names());
      task.prompt_delivered = task.prompt_delivered && task.options.images.empty();
    }
    if (options.refreshes_env() && task.times_held > 0) {
      task.retry_at.reset();  // It was backing off from a fault in the old environment.
    }
    update_task(store, task);
    // The steps of a chain move together.
    for (const Task& step : changes_project ? store.chain_of(id) : Chain{task}) {
      if (shell && step.conversation.path == task.conversation.path) {
        give_shell(store, step, shell);
      }
    }
    if (prompt) {
      check_markers(context, task);
    }
  });
  images.keep();
  note_what_was_dropped(before, task);
  remove_images(context.paths(), replaced_images);
  if (target.any()) {
    warn_of_what_will_delay(context, preview);
  }
}

void edit_in_editor(Context& context, TaskId id) {
  const Task before = context.store().task(id);
  check_editable(before);
  if (!has_editor()) {
    throw BadInput(
        message("no_editor_for_prompt",
                "there is no terminal for an editor. Give --prompt TEXT, or other options."));
  }
  Task task;
  edit_text(context, "prompt-" + std::to_string(number(id)), before.prompt,
            [&](const std::string& prompt) {
              context.edit([&](store::Store& store) {
                task = store.task(id);
                if (task.runs != before.runs || task.prompt != before.prompt) {
                  throw Refusal(message("changed_while_editing",
                                        "{} was started or edited while the editor was open.",
                                        label(id)));
                }
                rewrite(task, prompt);
                store.save(task);
                check_markers(context, task);
              });
            });
  note_what_was_dropped(before, task);
}

}  // namespace

int edit_command(Context& context, Arguments& arguments) {
  PromptInput prompt(arguments, "--prompt");
  TargetOptions target(arguments);
  TaskOptions options(arguments, TaskOptions::EmptyValue::clears);
  target.accept_account_flags(context, arguments);
  const TaskId id = arguments.parse_with_task_id();
  refuse_inside_a_run();

  if (prompt.is_given() || target.any() || options.any()) {
    edit_with_options(context, id, prompt, target, options);
  } else {
    edit_in_editor(context, id);
  }
  if (const Task task = context.store().task(id);
      is_finished(task.status) || task.status == Status::needs_input) {
    note("the change is saved, and applies once `cmdq retry " + std::to_string(number(task.id)) +
         "`" + " queues it.");
  }
  report(context, id);
  return exit_ok;
}

}  // namespace cmdq::cli
