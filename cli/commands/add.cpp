#include "cli/commands/commands.hpp"
#include "cli/text_input.hpp"

namespace cmdq::cli {
namespace {

void print_addition(const Printer& out, const app::Addition& added) {
  const Task& task = added.view.task;
  const Worktree* tree = task.conversation.task_worktree();
  const std::string where =
      label(task.id) + " in " + os::short_path(task.conversation.project()) +
      (tree ? " on " + tree->branch : "") +
      (tree && task.options.delivery != Delivery::keep ? " for " + tree->target.value_or("") : "") +
      (task.parent ? " under " + label(*task.parent) : "");
  if (!added.is_new) {
    out.line("Added nothing: " + label(task.id) + " has that key, and is " +
             out.english(added.view.headline()));
  } else if (task.status == Status::todo) {
    out.line("Added " + where + " to To Do. " + out.english(added.view.next_step.advice));
  } else {
    out.line("Queued " + where + ": " + out.english(added.view.explanation()));
    if (added.view.is_over_budget) {
      out.advise("`cmdq run " + std::to_string(number(task.id)) + "` starts it now all the same.",
                 Style::dim);
    }
  }
  for (const attachments::Attachment& each : added.attached) {
    out.line("  [attach:" + std::to_string(each.number) + "] " + each.name);
  }
}

int follow_to_its_end(Invocation& in, const app::Addition& added) {
  const TaskId id = added.view.task.id;
  if (in.json) {
    in.call(app::wait_for_tasks, std::vector{id}, std::nullopt);
  } else {
    print_addition(in.out, added);
    app::TaskLog(id).follow(in.context(), log_printer(in.out));
  }
  const app::TaskView view = in.call(app::view_of, id);
  show_task(in, view);
  return view.task.status == Status::done ? exit_ok : exit_failed;
}

}  // namespace

int add_task_from_options(Invocation& in, const std::string* resumed_session) {
  app::TaskSpec spec;
  bool follows = false;
  const TextInput prompt(in, "PROMPT");
  api::declare_new_task(in, spec);
  std::optional<std::string> every;
  in.optional("--every", "WHEN", every,
              "Make it a routine: daily, 'weekdays 02:00', 6h or a cron expression");
  in.flag("--follow", follows, "Show its log until it ends; exit 0 if it is Done");
  take_account_flags(in, spec.target);
  in.parse();
  if (every && follows) {
    throw BadInput(
        message("routine_not_followed", "a routine has no one log. Leave out --follow."));
  }
  if (spec.todo && follows) {
    throw BadInput(message("nothing_to_follow",
                           "a task in To Do does not run, so there is nothing to --follow."));
  }
  if (resumed_session != nullptr && std::exchange(spec.target.session, *resumed_session)) {
    throw BadInput(
        message("session_named_twice", "name the session once. Leave out --session-id."));
  }
  spec.prompt = resumed_session != nullptr && !prompt.is_given() ? "Continue where you left off."
                                                                 : prompt.read();
  read_memos(spec.attachments);

  if (every) {
    const app::RoutineView view = in.call(app::add_routine, spec, *every);
    return in.show(view, [&] { print_routines(in.out, {view}); });
  }
  const app::Addition added = in.call(app::add_task, spec);
  return follows ? follow_to_its_end(in, added)
                 : in.show(added, [&] { print_addition(in.out, added); });
}

int add_command(Invocation& in) {
  return add_task_from_options(in, nullptr);
}

}  // namespace cmdq::cli
