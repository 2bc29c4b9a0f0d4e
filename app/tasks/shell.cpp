#include "app/tasks/preparing.hpp"
#include "core/agents/variables.hpp"
#include "core/engine/shells.hpp"

namespace cmdq::app {

void record_search_path(const Caller& caller, Task& task) {
  const char* variable = traits_of(task.conversation.agent).program_variable;
  task.options.search_path = caller.variable("PATH").value_or("/usr/local/bin:/usr/bin:/bin");
  task.options.executable =
      variable != nullptr && !caller.is_run() ? caller.variable(variable) : std::nullopt;
}

std::optional<Shell> callers_shell(Context& context, const std::string& path) {
  if (context.caller.is_run()) {
    return std::nullopt;
  }
  const std::string project = context.store().project_of(path);
  return engine::capture_shell(context.paths(), project, context.config().for_path(project),
                               context.caller.environment_for_runs());
}

void offer_callers_secrets(Context& context, TaskId id) {
  const Conversation conversation = context.store().task(id).conversation;
  const std::string here = context.caller.directory;
  if (is_within(here, conversation.project()) || is_within(here, conversation.path)) {
    callers_shell(context, conversation.path);
  }
}

void give_shell(store::Store& store, const Task& task, const std::optional<Shell>& shell) {
  const std::string project = task.conversation.project();
  if (shell) {
    store.save_shell(task.id, project, *shell);
  } else {
    store.inherit_shell(task.id, project);
  }
}

std::set<std::string> variables_of(Context& context, const Task& task) {
  const std::string project = task.conversation.project();
  const Shell shell = context.store().shell_of(task.id, project).value_or(Shell());
  std::set<std::string> names{"PATH"};
  for (const auto& [name, value] : shell.variables) {
    names.insert(name);
  }
  names.erase(agents::token_checksum_variable);
  for (const std::string& name : shell.secrets) {
    if (agents::is_known(name) ||
        std::ranges::count(context.config().for_path(project).pass_env, name) > 0) {
      names.insert(name);
    }
  }
  return names;
}

}  // namespace cmdq::app
