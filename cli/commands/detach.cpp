#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int detach_command(Invocation& in) {
  return show_task(in, in.call(app::detach_task, in.parse_with_task_id()));
}

}  // namespace cmdq::cli
