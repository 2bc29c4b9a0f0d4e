#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int discard_command(Invocation& in) {
  bool is_forced = false;
  in.flag("--force", is_forced, "Also what you have changed in its worktree since it ended");
  // Later work may build on earlier.
  return for_each_selected(in, parse_with_selection(in), Order::last_first, [&](TaskId id) {
    const app::WorkMoved moved = in.call(app::discard_task, id, is_forced);
    if (!in.json) {
      in.out.say(moved.outcome());
    }
    return in.writer.of(moved);
  });
}

}  // namespace cmdq::cli
