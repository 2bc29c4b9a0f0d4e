#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int accept_command(Invocation& in) {
  return for_each_selected(in, parse_with_selection(in), Order::as_named,
                           [&](TaskId id) { return told(in, in.call(app::accept_task, id)); });
}

}  // namespace cmdq::cli
