#include "app/landing/job.hpp"
#include "app/landing/landing.hpp"
#include "app/tasks/preparing.hpp"
#include "core/audit/failures.hpp"
#include "core/engine/shells.hpp"
#include "core/landing/catching_up.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/stages.hpp"

namespace cmdq::app {

landing::Job job_for(Context& context, const Task& task) {
  const std::string project = task.conversation.project();
  const config::Settings& settings = context.config().for_path(project);
  const os::Environment own = context.caller.environment_for_runs();
  const bool is_stored = task.id != TaskId{};
  if (is_stored) {
    offer_callers_secrets(context, task.id);
  }
  const agents::Sources sources =
      is_stored ? engine::sources_for(context.paths(), project,
                                      context.store().shell_of(task.id, project), settings, own)
                : agents::sources_in(own, settings.pass_env);
  os::Environment environment = engine::stage_environment(task, settings, sources);
  environment[agents::run_variable] = "check";
  return {context.store(),
          {engine::StageOrder::of({.task = task.id, .stage = Stage::land}, context.paths(),
                                  settings, engine::RootCommands::for_task(task, context.config())),
           std::move(environment), [](std::string_view /*kept nowhere*/) {}},
          [&context](const Message& notice) { context.notice(notice); },
          [&context](const Message& progress) {
            if (context.caller.is_at_a_prompt) {
              context.notice(progress);
            }
          }};
}

landing::Tidying tidying_for(const Context& context) {
  return {.in_use = context.caller.directory,
          .notice = [&context](const Message& notice) { context.notice(notice); }};
}

void notice_landings(Context& context) {
  if (!context.caller.is_run()) {
    landing::catch_up(context.store(), context.paths(), tidying_for(context));
  }
}

void reopen_worktree(Context& context, const Conversation& conversation) {
  const auto tree = context.store().worktree_at(conversation.path);
  if (!tree || !tree->is_for_tasks || !conversation.session_id ||
      std::filesystem::exists(tree->root)) {
    return;
  }
  const std::vector<Task> tasks = context.store().tasks_in(tree->id);
  Task task = tasks.empty() ? Task{.conversation = conversation}
                            : *std::ranges::max_element(tasks, {}, &Task::started_at);
  task.conversation.worktree = tree;
  if (tasks.empty()) {
    record_search_path(context.caller, task);
  }
  context.notice(
      message("making_worktree", "making its worktree again, in {}", os::short_path(tree->root)));
  const audit::Workshop workshop = job_for(context, task).workshop;
  const engine::StageOrder& order = workshop.order;
  std::string output;
  const auto set_up = [&] {
    if (text::is_blank(order.set_up)) {
      return 0;
    }
    const auto finished = os::run_within(
        {.argv = order.shell_for(order.set_up, task.conversation.project(), tree->root + ".begun"),
         .environment = workshop.environment,
         .directory = task.conversation.path},
        "", {order.time_limit, git::Git::max_output_bytes});
    output = finished.value_or(os::Finished()).out;
    return finished ? finished->code : 1;
  };
  if (worktrees::prepare(context.store(), context.paths(), task, set_up) != 0) {
    context.notice(message("setup_fails", "run.worktree_setup has failed{}",
                           after_colon(audit::telling_line(output, 200))));
  }
  landing::take_as_seen(context.store(), tree->id);
}

}  // namespace cmdq::app
