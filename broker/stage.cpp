#include "broker/stage.hpp"

#include <unistd.h>

#include <cstdio>

#include "core/audit/stages.hpp"
#include "core/landing/merge.hpp"
#include "core/landing/stacking.hpp"
#include "core/queue/settle.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/stages.hpp"

namespace cmdq::broker {
namespace {

int run_shell(const engine::StageOrder& order, const Task& task, const std::string& command) {
  return text::is_blank(command)
             ? 0
             : os::wait_for_exit(
                   os::spawn({.argv = order.shell_for(
                                  command, task.conversation.project(),
                                  order.paths.run(number(order.run)).prompt.string() + ".begun"),
                              .environment = os::current_environment(),
                              .directory = task.conversation.path,
                              .fds = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO},
                              .lifetime = os::Lifetime::with_parent}));
}

int run_check(store::Store& store, const engine::StageOrder& order, const Task& task) {
  const auto check = [&] { return run_shell(order, task, task.check.command); };
  const int code = task.conversation.task_worktree()
                       ? worktrees::check(store, order.paths, task, check)
                       : check();
  if (code == 0 && (!task.check.command.empty() || order.at_root.guard(task))) {
    audit::note_if_due(store, order, task);
  }
  return code;
}

// If the store is what has failed, the task's reason is taken from the log instead.
void note_trouble(const engine::StageOrder& order, const Message& trouble) {
  try {
    store::Store(order.paths).change_task(order.task, [&](Task& task) {
      task.findings.trouble = trouble;
    });
  } catch (const std::exception&) {
    return;
  }
}

}  // namespace

int run_stage(const std::vector<std::string>& words) {
  const auto order = engine::StageOrder::from_words(words);
  try {
    store::Store store(order.paths);
    const Task task = store.task(order.task);
    if (order.stage == Stage::setup) {
      landing::stack(store, order.paths, task);
      return worktrees::prepare(store, order.paths, store.task(order.task),
                                [&] { return run_shell(order, task, order.set_up); });
    }
    if (order.stage == Stage::check) {
      return run_check(store, order, task);
    }
    if (order.stage == Stage::land || (order.stage == Stage::audit && task.landing.failure)) {
      const auto log = [](std::string_view lines) {
        os::write_all(STDOUT_FILENO, lines, "the log");
      };
      const landing::Job job{store,
                             {order, os::current_environment(), log},
                             [&](const Message& notice) { log(notice.english() + '\n'); }};
      order.stage == Stage::land ? landing::run_stage(job, task)
                                 : landing::look_into_failure(job, task);
      return 0;
    }
    order.stage == Stage::audit ? audit::carry_out(store, order, task)
                                : worktrees::commit(store, order.paths, task);
    return 0;
  } catch (const std::exception& error) {
    const Message trouble = why(error).as_clause();
    std::fputs(('\n' + trouble.english() + '\n').c_str(), stderr);  // The disk may be full.
    if (order.stage != Stage::check && engine::is_accident(error)) {
      return exit_killed;
    }
    note_trouble(order, trouble);
    // Not the exit code of a failed check, which would be sent to the agent to fix.
    return exit_cannot_start;
  }
}

}  // namespace cmdq::broker
