#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int accept_command(Invocation& in) {
  return show_task(in, in.call(app::accept_task, in.parse_with_task_id()));
}

}  // namespace cmdq::cli
