#include "app/queue/queue.hpp"
#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int stop_command(Invocation& in) {
  in.parse();
  return show_queue(in, in.call(app::stop_queue));
}

}  // namespace cmdq::cli
