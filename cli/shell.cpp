#include "cli/shell.hpp"

#include <set>

#include "cli/client.hpp"
#include "core/live/shells.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {

std::optional<Shell> this_shell(Context& context, const std::string& path) {
  if (inside_a_run()) {
    return std::nullopt;
  }
  const std::string project = context.store().project_of(path);
  return live::capture_shell(context.paths(), project, context.config().for_path(project),
                             environment_for_broker());
}

void give_shell(store::Store& store, const Task& task, const std::optional<Shell>& shell) {
  const std::string project = task.conversation.project();
  if (shell) {
    store.save_shell(task.id, project, *shell);
  } else {
    store.inherit_shell(task.id, project);
  }
}

std::string describe_variables(Context& context, const Task& task) {
  const std::string project = task.conversation.project();
  const Shell shell = context.store().shell_of(task.id, project).value_or(Shell());
  std::set<std::string> names{"PATH"};
  for (const auto& [name, value] : shell.variables) {
    names.insert(name);
  }
  for (const std::string& name : context.config().for_path(project).pass_env) {
    if (shell.secrets.contains(name)) {
      names.insert(name);
    }
  }
  return text::join(names, ", ");
}

}  // namespace cmdq::cli
