#include "app/queue/queue.hpp"
#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int pause_command(Invocation& in) {
  in.parse();
  return show_queue(in, in.call(app::pause_queue));
}

}  // namespace cmdq::cli
