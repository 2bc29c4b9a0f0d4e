#include "app/queue/queue.hpp"
#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int probe_command(Invocation& in) {
  in.parse();
  return show_queue(in, in.call(app::probe_accounts));
}

}  // namespace cmdq::cli
