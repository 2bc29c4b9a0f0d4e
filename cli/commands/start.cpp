#include "app/queue/queue.hpp"
#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int start_command(Invocation& in) {
  bool foreground = false;
  in.flag("--foreground", foreground, "Be the broker, in place of any other, until Ctrl-C");
  in.parse();
  if (foreground) {
    const os::Fd turn = in.call(app::make_way_for_broker);
    const os::Path broker = os::sibling_program("cmdq-broker");
    os::become(broker, {broker});
    os::fail("run", "cmdq-broker");
  }
  return show_queue(in, in.call(app::start_queue));
}

}  // namespace cmdq::cli
