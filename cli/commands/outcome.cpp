#include <algorithm>
#include <optional>

#include "cli/attaching.hpp"
#include "cli/commands/commands.hpp"
#include "cli/prompt_input.hpp"
#include "cli/shell.hpp"
#include "cli/task_view.hpp"
#include "cli/terminal.hpp"
#include "cli/watcher.hpp"
#include "core/agents/claude/rules.hpp"
#include "core/config/edit.hpp"
#include "core/queue/edits.hpp"
#include "core/store/operations.hpp"

namespace cmdq::cli {
namespace {

// Values that a task has lost may come from here, but only if this shell is in its project.
void offer_this_shells_secrets(Context& context, TaskId id) {
  const Conversation conversation = context.store().task(id).conversation;
  std::error_code gone;
  const std::string here = std::filesystem::current_path(gone);
  if (is_within(here, conversation.project()) || is_within(here, conversation.path)) {
    this_shell(context, conversation.path);
  }
}

void edit_task(Context& context, TaskId id, const std::function<void(Task&)>& change) {
  context.edit([&](store::Store& store) {
    Task task = store.task(id);
    change(task);
    store.save(task);
  });
}

// A project's list replaces the global one, so it begins as a copy of the rules in force.
void add_rules(config::Editor& editor, const os::Path& file, const std::string& path,
               const std::vector<std::string>& rules) {
  config::List allow = config::parse(editor.text(), file).for_path(path).allow;
  for (const std::string& rule : rules) {
    if (std::ranges::find(allow, rule) == allow.end()) {
      allow.push_back(rule);
    }
  }
  editor.apply({.setting = &config::require_setting("run.allow"), .value = allow, .project = path});
}

}  // namespace

int retry_command(Context& context, Arguments& arguments) {
  RetryOptions options;
  bool remembers = false;
  arguments.flag("--fresh", options.fresh,
                 "Run the prompt, and any unanswered reply, in a new session");
  arguments.flag("--allow-denied", options.allow_denied, "Allow exactly what it was denied");
  arguments.repeated("--allow", "RULE", options.allow, "Grant a tool, as in 'Bash(npm test:*)'");
  arguments.flag("--remember", remembers, "Grant those to the project's other tasks too");
  const TaskId id = arguments.parse_with_task_id();
  options.allow = agents::claude::checked_rules(options.allow);
  if (remembers && !options.grants_rules()) {
    throw BadInput(message("nothing_to_remember",
                           "--remember keeps what --allow-denied or --allow grants. Give one."));
  }

  offer_this_shells_secrets(context, id);
  std::vector<std::string> granted;
  std::optional<config::Editor> settings;
  edit_task(context, id, [&](Task& task) {
    if (options.grants_rules() && !traits_of(task.conversation.agent).has_permission_rules) {
      throw BadInput(message(
          "codex_has_no_rules_to_grant",
          "Codex has no permission rules. `cmdq edit {} --sandbox MODE` changes what it may do.",
          number(task.id)));
    }
    granted = retry(task, options);
    if (remembers) {
      config::Editor& editor = settings.emplace(context.paths());
      add_rules(editor, context.paths().config_file(), task.conversation.project(), granted);
      editor.prepare();
    }
  });
  // Only now, so that a retry which fails grants nothing.
  if (settings) {
    settings->save();
    settings.reset();
  }
  for (const std::string& rule : granted) {
    note(std::string("allowed for this ") + (remembers ? "project: " : "task: ") + rule);
  }
  report(context, id);
  return exit_ok;
}

int reply_command(Context& context, Arguments& arguments) {
  std::string word;
  arguments.required("ID", word, "The task, as 12 or '#12'");
  const PromptInput input(arguments, "TEXT");
  arguments.parse();
  const TaskId id = parse_task_id(word);
  const std::string message = input.read();
  offer_this_shells_secrets(context, id);
  edit_task(context, id, [&](Task& task) {
    reply(task, message);
    check_markers(context, task);
  });
  report(context, id);
  return exit_ok;
}

int accept_command(Context& context, Arguments& arguments) {
  const TaskId id = arguments.parse_with_task_id();
  edit_task(context, id, [](Task& task) { accept(task, now()); });
  report(context, id);
  return exit_ok;
}

int cancel_command(Context& context, Arguments& arguments) {
  const TaskId id = arguments.parse_with_task_id();
  context.edit([&](store::Store& store) { cancel_task(store, id, now()); });
  wait_for_stopped_runs(context, {id});
  report(context, id);
  return exit_ok;
}

}  // namespace cmdq::cli
