#include "broker/stages.hpp"

#include "core/audit/failures.hpp"
#include "core/engine/quoting.hpp"
#include "core/engine/stage_order.hpp"
#include "core/queue/delivery.hpp"
#include "core/text/text.hpp"

namespace cmdq::broker {

os::Command stage_command(const engine::StageOrder& order, const Task& task,
                          const config::Settings& settings, const agents::Sources& sources) {
  // Neither of these two needs the worktree to be there, and a landing may remove it.
  const bool is_outside = order.stage == Stage::setup || order.stage == Stage::land;
  os::Command command{.argv = order.words(),
                      .environment = engine::stage_environment(task, settings, sources),
                      .directory = is_outside ? "/" : task.conversation.path};
  command.argv.insert(command.argv.begin(), {os::sibling_program("cmdq"), "stage"});
  // Opening a pull request runs nothing that an agent has written.
  if (order.stage == Stage::land && errand_of(task).delivery == Delivery::pull_request) {
    for (const char* name : {"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN"}) {
      if (const auto token = os::value_in(sources.account, name)) {
        command.environment.emplace(name, *token);
      }
    }
  }
  return command;
}

StageExit stage_exit(std::optional<int> code, const os::RunFiles& files,
                     const std::string& errors) {
  const std::string whole = os::read_file(files.log, std::size_t{2} << 20U).value_or("") + errors;
  const std::string output = engine::excerpt_of(whole);
  // cmdq's own account of what is wrong with a worktree comes last, and names long paths.
  return {.code = code,
          .output = engine::as_quotation(output),
          .telling_line = code == exit_cannot_start ? text::closing_line(output, 600)
                                                    : audit::telling_line(whole, 200)};
}

}  // namespace cmdq::broker
