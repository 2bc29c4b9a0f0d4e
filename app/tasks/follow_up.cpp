#include "app/input.hpp"
#include "app/queue/watcher.hpp"
#include "app/sessions/attaching.hpp"
#include "app/tasks/preparing.hpp"
#include "app/tasks/tasks.hpp"
#include "core/agents/adapter.hpp"
#include "core/store/operations.hpp"

namespace cmdq::app {

void add_project_rules(config::Editor& editor, const os::Path& file, const std::string& path,
                       const std::vector<std::string>& rules) {
  // A project's list replaces the global one, so it begins as a copy of the rules in force.
  config::List allow = config::parse(editor.text(), file).for_path(path).allow;
  for (const std::string& rule : rules) {
    if (std::ranges::find(allow, rule) == allow.end()) {
      allow.push_back(rule);
    }
  }
  editor.apply({.setting = &config::require_setting("run.allow"), .value = allow, .project = path});
}

TaskView retry_task(Context& context, TaskId id, RetryOptions options, bool remembers) {
  options.allow = agents::checked_rules(options.allow);
  if (remembers && !options.grants_rules()) {
    throw BadInput(message("nothing_to_remember",
                           "--remember keeps what --allow-denied or --allow grants. Give one."));
  }
  offer_callers_secrets(context, id);
  std::vector<std::string> granted;
  std::optional<config::Editor> settings;
  change_task(context, id, [&](Task& task) {
    if (options.grants_rules() && !traits_of(task.conversation.agent).has_permission_rules) {
      throw BadInput(message(
          "codex_has_no_rules_to_grant",
          "Codex has no permission rules. `cmdq edit {} --sandbox MODE` changes what it may do.",
          number(task.id)));
    }
    granted = retry(task, options);
    if (remembers) {
      config::Editor& editor = settings.emplace(context.paths());
      add_project_rules(editor, context.paths().config_file(), task.conversation.project(),
                        granted);
      editor.prepare();
    }
  });
  // Only now, so that a retry which fails grants nothing.
  if (settings) {
    settings->save();
    settings.reset();
  }
  for (const std::string& rule : granted) {
    context.notice(remembers ? message("allowed_for_project", "allowed for this project: {}", rule)
                             : message("allowed_for_task", "allowed for this task: {}", rule));
  }
  return view_of(context, id);
}

TaskView reply_to_task(Context& context, TaskId id, const std::string& words) {
  check_text(words);
  offer_callers_secrets(context, id);
  change_task(context, id, [&](Task& task) {
    reply(task, words);
    check_markers(context, task);
  });
  return view_of(context, id);
}

TaskView accept_task(Context& context, TaskId id) {
  change_task(context, id, [](Task& task) { accept(task, now()); });
  return view_of(context, id);
}

TaskView cancel_task(Context& context, TaskId id) {
  context.edit([&](store::Store& store) { store::cancel_task(store, id, now()); });
  wait_for_stopped_runs(context, {id});
  return view_of(context, id);
}

}  // namespace cmdq::app
