#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int discard_command(Invocation& in) {
  bool is_forced = false;
  in.flag("--force", is_forced, "Also what you have changed in its worktree since it ended");
  const TaskId id = in.parse_with_task_id();
  const app::WorkMoved moved = in.call(app::discard_task, id, is_forced);
  return in.show(moved, [&] { in.out.say(moved.outcome()); });
}

}  // namespace cmdq::cli
