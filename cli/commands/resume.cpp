#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int resume_command(Invocation& in) {
  std::string session;
  in.required("SESSION", session, "Its id, the start of that, or a bookmark");
  return add_task_from_options(in, &session);
}

}  // namespace cmdq::cli
