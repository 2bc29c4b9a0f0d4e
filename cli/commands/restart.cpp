#include "app/queue/queue.hpp"
#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int restart_command(Invocation& in) {
  in.parse();
  return show_queue(in, in.call(app::restart_broker));
}

}  // namespace cmdq::cli
