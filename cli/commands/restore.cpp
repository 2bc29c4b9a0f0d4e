#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int restore_command(Invocation& in) {
  const app::WorkMoved moved = in.call(app::restore_task, in.parse_with_task_id());
  return in.show(moved, [&] { in.out.say(moved.outcome()); });
}

}  // namespace cmdq::cli
