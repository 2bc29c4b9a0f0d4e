#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int init_command(Invocation& in) {
  std::optional<std::string> directory;
  in.optional("-C,--repo", "DIR", directory, "The project; by default, this directory");
  in.parse();
  // In two calls, so that the question does not have it tried again.
  const app::ProjectSetup setup =
      in.call(app::save_project_setup, in.call(app::try_project_setup, directory));
  in.show(setup, [&] { in.out.say(setup.outcome()); });
  return setup.failure.empty() ? exit_ok : exit_failed;
}

}  // namespace cmdq::cli
