#include "cli/commands/commands.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {

int rm_command(Invocation& in) {
  bool is_forced = false;
  in.flag("--force", is_forced, force_help);
  const TaskId id = in.parse_with_task_id();
  const app::Removal removal = in.call(app::remove_task, id, is_forced);
  std::vector<std::string> labels;
  std::ranges::transform(removal.tasks, std::back_inserter(labels),
                         [](TaskId each) { return label(each); });
  return in.show(removal, [&] { in.out.line("Deleted " + text::join(labels, ", ") + "."); });
}

}  // namespace cmdq::cli
