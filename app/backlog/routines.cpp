#include "core/routines/routines.hpp"

#include "app/backlog/backlog.hpp"
#include "app/landing/job.hpp"
#include "app/tasks/preparing.hpp"
#include "core/attachments/markers.hpp"
#include "core/text/recurrence.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

Routine named_routine(store::Store& store, const std::string& name) {
  const std::string word = text::lower(text::trim(name));
  const auto id = text::parse_number<std::int64_t>(word.substr(word.starts_with('r') ? 1 : 0));
  if (auto routine = store.find_routine(RoutineId{id.value_or(0)})) {
    return std::move(*routine);
  }
  throw BadInput(message("no_such_routine",
                         "there is no routine \"{}\". `cmdq routine list` shows them.", name));
}

RoutineView view_of_routine(store::Store& store, const Routine& routine) {
  return {routine, store.status_of(routine.last_task.value_or(TaskId{}))};
}

RoutineView change_routine(Context& context, const std::string& name,
                           const std::function<void(store::Store&, Routine&)>& change) {
  RoutineView view;
  context.edit([&](store::Store& store) {
    Routine routine = named_routine(store, name);
    change(store, routine);
    view = view_of_routine(store, routine);
  });
  return view;
}

}  // namespace

RoutineView add_routine(Context& context, const TaskSpec& spec, const std::string& every) {
  context.caller.require_outside_run();
  if (spec.todo || spec.start || spec.key || spec.under || !spec.after.empty() ||
      spec.target.session || !spec.attachments.empty() || !spec.images.empty()) {
    throw BadInput(message("not_for_routine",
                           "a routine makes a fresh task each time. Leave out --todo, --at, --key, "
                           "--under, --after, a session, images and attachments."));
  }
  Routine routine{.every = text::one_line(every), .next_at = now()};
  routines::move_on(routine, routine.next_at);
  Task task = checked_task(context, spec);
  if (const Message problem = attachments::expand(task.prompt, {}, {}).problem; !problem.empty()) {
    throw BadInput(problem);
  }
  routine.base = with_base_settled(context, spec, task).base;
  const auto shell = callers_shell(context, task.conversation.path);
  context.edit([&](store::Store& store) {
    task.conversation =
        engine::conversation_for(store, resolve_target(context, spec.target, std::nullopt));
    apply_spec_in_store(context, {}, task);
    routine.prompt = task.prompt;
    routine.project = task.conversation.project();
    routine.account = {task.conversation.agent, task.conversation.account};
    routine.priority = task.priority;
    routine.options = task.options;
    routine.in_worktree = spec.needs_worktree();
    store.save(routine);
    if (shell) {
      store.save_shell(routine.id, *shell);
    }
  });
  notice_if_unchecked(context, task, label(routine.id));
  return {routine};
}

std::vector<RoutineView> list_routines(Context& context) {
  std::vector<RoutineView> views;
  for (const Routine& routine : context.store().routines()) {
    views.push_back(view_of_routine(context.store(), routine));
  }
  return views;
}

RoutineView pause_routine(Context& context, const std::string& name) {
  return change_routine(context, name, [](store::Store& store, Routine& routine) {
    routine.is_paused = true;
    store.save(routine);
  });
}

RoutineView resume_routine(Context& context, const std::string& name) {
  context.caller.require_outside_run();
  const std::string project = named_routine(context.store(), name).project;
  const auto shell = is_within(context.caller.directory.native(), project)
                         ? callers_shell(context, project)
                         : std::nullopt;
  return change_routine(context, name, [&](store::Store& store, Routine& routine) {
    if (std::exchange(routine.is_paused, false) && routine.next_at <= now()) {
      routines::move_on(routine, now());
    }
    routine.failures = 0;
    if (shell) {
      routine.options.search_path = context.caller.search_path();
      store.save_shell(routine.id, *shell);
    }
    store.save(routine);
  });
}

RoutineView remove_routine(Context& context, const std::string& name) {
  return change_routine(context, name,
                        [](store::Store& store, Routine& routine) { store.erase(routine.id); });
}

TaskView run_routine(Context& context, const std::string& name) {
  const RoutineView view =
      change_routine(context, name, [&](store::Store& store, Routine& routine) {
        if (const auto open = routines::open_task_of(store, routine)) {
          throw Refusal(
              message("routine_is_busy", "its last task, {}, is not finished yet.", label(*open)));
        }
        routines::make_task(store, context.paths(), routine, now());
      });
  return view_of(context, view.routine.last_task.value_or(TaskId{}));
}

}  // namespace cmdq::app
