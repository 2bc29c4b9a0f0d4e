#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int undo_command(Invocation& in) {
  bool skips_check = false;
  in.flag("--no-check", skips_check, "Do not run the project's check on the result");
  const TaskId id = in.parse_with_task_id();
  const app::WorkMoved moved = in.call(app::undo_task, id, skips_check);
  return in.show(moved, [&] { in.out.say(moved.outcome()); });
}

}  // namespace cmdq::cli
