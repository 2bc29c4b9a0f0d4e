#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int promote_command(Invocation& in) {
  return show_chain(in, in.call(app::promote_task, in.parse_with_task_id()));
}

}  // namespace cmdq::cli
