#include "cli/commands/commands.hpp"
#include "core/os/process.hpp"

namespace cmdq::cli {
namespace {

[[noreturn]] void hand_over(const Context& context) {
  const os::Path program = os::sibling_program("cmdq-browse");
  os::become(program, context.command_line);
  os::fail("run", program);
}

}  // namespace

int sessions_command(Context& context, Arguments& /*arguments*/) {
  hand_over(context);
}

int history_command(Context& context, Arguments& /*arguments*/) {
  hand_over(context);
}

int bookmark_command(Context& context, Arguments& /*arguments*/) {
  hand_over(context);
}

int quiz_command(Context& context, Arguments& /*arguments*/) {
  hand_over(context);
}
int progress_command(Context& context, Arguments& /*arguments*/) {
  hand_over(context);
}

int completion_command(Context& context, Arguments& /*arguments*/) {
  hand_over(context);
}

int manual_command(Context& context, Arguments& /*arguments*/) {
  hand_over(context);
}

}  // namespace cmdq::cli
