#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int cancel_command(Invocation& in) {
  return show_task(in, in.call(app::cancel_task, in.parse_with_task_id()));
}

}  // namespace cmdq::cli
