#include "app/inbox/inbox.hpp"
#include "app/input.hpp"
#include "app/queue/broker_link.hpp"
#include "core/git/git.hpp"
#include "core/language/refusal.hpp"
#include "core/store/store.hpp"

namespace cmdq::app {

ProjectMode project_mode(Context& context, const std::string& directory,
                         const std::optional<std::string>& word) {
  const std::string project = parse_project(context.caller, directory);
  if (word) {
    context.caller.require_person();
    context.change_config({config::parse_change(config::mode_key, {*word}, project)});
    if (!context.store().switches().stopped) {
      reach_broker(context);  // Prompts become cards only while it runs.
    }
  }
  const auto mode = chosen_mode(context, project);
  if (mode && takes_snapshots(*mode) && !git::repository_of(project)) {
    context.notice(message(
        "mode_needs_git",
        "this folder is not in git, so cmdq cannot see what changes there. `git init` would do."));
  }
  return {project, mode,
          !mode && modes::is_screen_open(context.paths()) ? modes::Mode::review : mode};
}

std::optional<modes::Mode> chosen_mode(Context& context, const std::string& project) {
  return modes::chosen_for(context.config().modes, project, context.paths());
}

std::string publish_modes(Context& context) {
  // First, so that a change in between leaves the copy stale.
  const std::string stamp = modes::stamp_of_settings(context.paths());
  std::string copy = modes::encode(stamp, context.config().modes);
  try {
    context.paths().create_state_directories();
    os::replace_file(context.paths().modes(), copy, os::Survive::crash);
  } catch (const std::system_error& error) {
    context.notice(why(error));  // On a full disk the hook must get the modes all the same.
  }
  return copy;
}

}  // namespace cmdq::app
