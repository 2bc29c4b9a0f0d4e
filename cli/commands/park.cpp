#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int park_command(Invocation& in) {
  return show_chain(in, in.call(app::park_task, in.parse_with_task_id()));
}

}  // namespace cmdq::cli
