#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int cancel_command(Invocation& in) {
  const app::Selection selection = parse_with_selection(in, true);
  return selection.is_one_id()
             ? show_task(in, in.call(app::cancel_task, app::parse_task_id(selection.words.front())))
             : show_batch(in, in.call(app::cancel_tasks, selection));
}

}  // namespace cmdq::cli
