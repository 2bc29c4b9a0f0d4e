#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int back_command(Invocation& in) {
  in.parse();
  return show_queue(in, in.call(app::come_back));
}

}  // namespace cmdq::cli
