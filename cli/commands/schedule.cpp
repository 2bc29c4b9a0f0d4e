#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int schedule_command(Invocation& in) {
  std::string time;
  in.required_option("--at", "TIME", time, api::start_time_help);
  const TaskId id = in.parse_with_task_id();
  return show_task(in, in.call(app::schedule_task, id, time));
}

}  // namespace cmdq::cli
