#include "cli/shell.hpp"

#include <algorithm>
#include <set>

#include "cli/client.hpp"
#include "core/agents/variables.hpp"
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
  names.erase(agents::token_checksum_variable);
  for (const std::string& name : shell.secrets) {
    if (agents::is_known(name) ||
        std::ranges::count(context.config().for_path(project).pass_env, name) > 0) {
      names.insert(name);
    }
  }
  return text::join(names, ", ");
}

}  // namespace cmdq::cli
