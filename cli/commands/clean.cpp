#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int clean_command(Invocation& in) {
  std::optional<std::string> directory;
  bool is_forced = false;
  in.optional("-C,--repo", "DIR", directory, "Only this project's");
  in.flag("--force", is_forced, force_help);
  in.parse();
  const app::Removal removal = in.call(app::remove_finished_tasks, directory, is_forced);
  return in.show(removal, [&] {
    in.out.line("Deleted " + counted(removal.tasks.size(), "finished task").english() + ".");
  });
}

}  // namespace cmdq::cli
