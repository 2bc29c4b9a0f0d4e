#include "cli/invocation.hpp"

namespace cmdq::cli {

int merge_command(Invocation& in) {
  worktrees::MergeOptions options;
  in.flag("--force", options.is_forced,
          "Also uncommitted work, and that of a task that is not Done");
  in.optional("--into", "BRANCH", options.into,
              "Instead of the branch that was checked out when it began");
  const TaskId id = in.parse_with_task_id();
  const app::Merge merge = in.call(app::merge_task, id, options);
  return in.show(merge, [&] { in.out.say(merge.outcome()); });
}

}  // namespace cmdq::cli
