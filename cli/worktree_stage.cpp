#include "cli/worktree_stage.hpp"

#include <unistd.h>

#include <stdexcept>

#include "cli/arguments.hpp"
#include "core/queue/settle.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/stages.hpp"

namespace cmdq::cli {
namespace {

int run_shell(const std::string& command, const os::Path& directory) {
  return text::is_blank(command)
             ? 0
             : os::wait_for_exit(
                   os::spawn({.argv = {os::sibling_program("cmdq-keeper"), "shell", command},
                              .environment = os::current_environment(),
                              .directory = directory,
                              .fds = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO},
                              .lifetime = os::Lifetime::with_parent}));
}

}  // namespace

int run_worktree_stage(const std::vector<std::string>& words) {
  const auto stage = words.size() >= 3 ? from_name<Stage>(words[0]) : std::nullopt;
  if (!stage || words.size() != (stage == Stage::commit ? 3 : 4)) {
    throw std::invalid_argument("worktree-stage is run by the broker, not by you.");
  }
  try {
    const os::Paths paths{.state_dir = words[1]};
    store::Store store(paths);
    const Task task = store.task(parse_task_id(words[2]));
    const auto command = [&] { return run_shell(words.back(), task.conversation.path); };
    if (stage == Stage::commit) {
      worktrees::commit(store, paths, task);
      return 0;
    }
    return stage == Stage::setup ? worktrees::prepare(store, paths, task, command)
                                 : worktrees::check(store, paths, task, command);
  } catch (const std::exception& error) {
    // Not the exit code of a failed check, which would be sent to the agent to fix.
    std::string reason = error.what();
    reason.erase(reason.find_last_not_of('.') + 1);  // A task's reason ends in no full stop.
    os::write_all(STDERR_FILENO, '\n' + reason + '\n', "the log");
    return exit_cannot_start;
  }
}

}  // namespace cmdq::cli
