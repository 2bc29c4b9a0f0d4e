#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int pr_command(Invocation& in) {
  bool follows_up = false;
  bool is_forced = false;
  in.flag("--follow-up", follows_up,
          "Give its agent the failed checks and the comments, and push what it changes");
  in.flag("--force", is_forced, "Also uncommitted work, and that of a task that is not Done");
  const TaskId id = in.parse_with_task_id();
  const app::WorkMoved moved = follows_up ? in.call(app::follow_up_pull_request, id)
                                          : in.call(app::open_pull_request, id, is_forced);
  return in.show(moved, [&] { in.out.say(moved.outcome()); });
}

}  // namespace cmdq::cli
