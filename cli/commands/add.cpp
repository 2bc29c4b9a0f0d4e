#include <algorithm>
#include <stdexcept>

#include "cli/client.hpp"
#include "cli/commands/commands.hpp"
#include "cli/permissions.hpp"
#include "cli/prompt_input.hpp"
#include "cli/task_log.hpp"
#include "cli/watcher.hpp"
#include "core/agents/claude/command.hpp"
#include "core/agents/claude/rules.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

namespace claude = agents::claude;

std::string checked_effort(const std::string& word) {
  std::string effort = text::lower(text::trim(word));
  if (std::ranges::find(claude::efforts, effort) == claude::efforts.end()) {
    throw std::invalid_argument("--effort must be one of " + text::join(claude::efforts, ", ") +
                                ", not \"" + word + '"');
  }
  return effort;
}

std::string checked_model(const std::string& word) {
  const std::string_view model = text::trim(word);
  if (model.empty() || model.starts_with('-')) {
    throw std::invalid_argument("--model needs a model's name, such as sonnet or opus.");
  }
  return std::string(model);
}

RunOptions checked(RunOptions options) {
  if (options.model) {
    options.model = checked_model(*options.model);
  }
  if (options.effort) {
    options.effort = checked_effort(*options.effort);
  }
  if (options.permission_mode) {
    options.permission_mode = std::get<std::string>(
        config::require_setting("run.permission_mode").parse({*options.permission_mode}));
  }
  options.allow = claude::checked_rules(options.allow);
  options.search_path = os::env("PATH").value_or("/usr/local/bin:/usr/bin:/bin");
  return options;
}

int follow(Context& context, TaskId id) {
  if (context.json) {
    for (Watcher watcher(context); advances_alone(context, id);) {
      watcher.sleep();
    }
  } else {
    TaskLog(context, id, false).follow();
  }
  report(context, id);
  return context.store().status_of(id) == Status::done ? exit_ok : exit_failed;
}

}  // namespace

int add_command(Context& context, Arguments& arguments) {
  const PromptInput prompt(arguments, "PROMPT");
  std::optional<std::string> directory;
  RunOptions options;
  bool follows = false;
  bool todo = false;
  arguments.optional("-C,--repo", "DIR", directory, "The project; by default, this directory");
  arguments.optional("--model", "MODEL", options.model, "Such as sonnet or opus");
  arguments.optional("--effort", "LEVEL", options.effort, text::join(claude::efforts, ", "));
  arguments.optional("--permission-mode", "MODE", options.permission_mode,
                     "Instead of run.permission_mode");
  arguments.repeated("--allow", "RULE", options.allow, "Grant a tool, as in 'Bash(npm test:*)'");
  arguments.flag("--todo", todo, "Put it in To Do, where it never runs by itself");
  arguments.flag("--follow", follows, "Show its log until it ends; exit 0 if it is Done");
  arguments.parse();

  // An agent may propose work, but not the rights that it would run with.
  if (!todo || options.permission_mode || !options.allow.empty()) {
    refuse_inside_a_run();
  }
  if (todo && follows) {
    throw std::invalid_argument("a task in To Do does not run, so there is nothing to --follow.");
  }
  Task task{.options = checked(options),
            .conversation = {.path = parse_directory(directory.value_or("."))},
            .status = todo ? Status::todo : Status::queued};
  task.prompt = prompt.read();
  context.require_config();
  agree_on_permissions(context, task.conversation.path, task.options.permission_mode);
  if (!find_client(context)) {
    note(
        "Claude Code was not found, so the task will wait. Install it, or name it with "
        "`cmdq config set claude.executable PATH`.");
  }

  TaskView view;
  context.edit(
      [&](store::Store& store) {
        task.conversation.account = store.account_for_home(client_home());
        task.created_at = now();
        store.insert(task);
        view = explain(context, {task}, BrokerState::running).front();
      },
      todo ? Allowed::also_inside_a_run : Allowed::outside_runs);

  if (!context.json) {
    const std::string where = label(task.id) + " in " + short_path(task.conversation.path);
    print(todo ? "Added " + where + " to To Do. " + view.next_step
               : "Queued " + where + ": " + view.explanation());
  } else if (!follows) {
    json::print_task(view);
  }
  return follows ? follow(context, task.id) : exit_ok;
}

}  // namespace cmdq::cli
