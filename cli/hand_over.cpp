// `cmdq` has these in place of the commands that only `cmdq-browse` has.

#include "cli/invocation.hpp"

namespace cmdq::cli {

int bookmark_command(Invocation& in) {
  Invocation::hand_over(in.program.command_line);
}

int completion_command(Invocation& in) {
  Invocation::hand_over(in.program.command_line);
}

int show_habits(Invocation& in) {
  Invocation::hand_over(in.program.command_line);
}

int history_command(Invocation& in) {
  Invocation::hand_over(in.program.command_line);
}

int import_command(Invocation& in) {
  Invocation::hand_over(in.program.command_line);
}

int manual_command(Invocation& in) {
  Invocation::hand_over(in.program.command_line);
}

int progress_command(Invocation& in) {
  Invocation::hand_over(in.program.command_line);
}

int quiz_command(Invocation& in) {
  Invocation::hand_over(in.program.command_line);
}

int sessions_command(Invocation& in) {
  Invocation::hand_over(in.program.command_line);
}

}  // namespace cmdq::cli
