#include "cli/shell.hpp"

#include "cli/client.hpp"
#include "core/live/shells.hpp"

namespace cmdq::cli {

std::optional<Shell> this_shell(Context& context, const std::string& path) {
  if (inside_a_run()) {
    return std::nullopt;
  }
  return live::capture_shell(context.paths(), project_of(path), context.config().for_path(path),
                             environment_for_broker());
}

void give_shell(store::Store& store, const Task& task, const std::optional<Shell>& shell) {
  const std::string project = project_of(task.conversation.path);
  if (shell) {
    store.save_shell(task.id, project, *shell);
  } else {
    store.inherit_shell(task.id, project);
  }
}

}  // namespace cmdq::cli
