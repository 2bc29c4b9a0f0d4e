#include "broker/stages.hpp"

#include "core/agents/env_command.hpp"
#include "core/attachments/markers.hpp"
#include "core/live/policy.hpp"
#include "core/text/text.hpp"

namespace cmdq::broker {
namespace {

// A failure is mostly named at the start or summed up at the end.
std::string trimmed(const std::string& output) {
  constexpr std::size_t head_bytes = 2000;
  constexpr std::size_t tail_bytes = 6000;
  if (output.size() <= head_bytes + tail_bytes) {
    return output;
  }
  return std::string(text::first_bytes(output, head_bytes)) + "\n[…]\n" +
         output.substr(text::first_bytes(output, output.size() - tail_bytes).size());
}

// Neither cmdq nor the client may take a part of it for an order to bring in a file.
std::string as_quotation(const std::string& output) {
  std::string quoted = '\n' + attachments::with_markers_escaped(output);
  for (const auto& [mention, escaped] :
       {std::pair(" @", " \\@"), {"\t@", "\t\\@"}, {"\n@", "\n\\@"}}) {
    quoted = text::replace_all(quoted, mention, escaped);
  }
  return output.empty() ? "(none)" : quoted.substr(1);
}

// The shell command follows. In a worktree `cmdq` does the stage, since that needs the store.
std::vector<std::string> program_for(Stage stage, const Task& task, const os::Paths& paths) {
  if (!task.conversation.task_worktree()) {
    return {os::sibling_program("cmdq-keeper"), "shell"};
  }
  return {os::sibling_program("cmdq"), "worktree-stage", std::string(name_of(stage)),
          paths.state_dir, std::to_string(number(task.id))};
}

}  // namespace

os::Command stage_command(Stage stage, const Task& task, const config::Settings& settings,
                          const agents::Sources& sources, const os::Paths& paths,
                          const os::RunFiles& files) {
  const std::string& path = task.conversation.path;
  os::Command command{
      .argv = program_for(stage, task, paths),
      .environment = agents::project_environment(
          sources, live::client_policy(settings, Agent::claude), task.options.search_path),
      .directory = stage == Stage::setup ? "/" : path};
  command.environment["PWD"] = path;
  command.environment["CMDQ_PROJECT"] = task.conversation.project();
  command.environment["CMDQ_TASK"] = std::to_string(number(task.id));
  if (stage != Stage::commit) {
    command.argv.push_back(agents::wrapped_command(
        settings.env_command, task.conversation.project(),
        stage == Stage::setup ? settings.worktree_setup : task.check.command,
        files.prompt.string() + ".begun"));
  }
  return command;
}

StageExit stage_exit(std::optional<int> code, const os::RunFiles& files,
                     const std::string& errors) {
  const std::string whole = os::read_file(files.log, std::size_t{2} << 20U).value_or("") + errors;
  const std::string output(
      text::trim(text::harmless(text::replace_all(trimmed(whole), "\r\n", "\n"))));
  // cmdq's own account of what is wrong with a worktree names long paths.
  const std::size_t room = code == exit_cannot_start ? 600 : 200;
  return {
      .code = code, .output = as_quotation(output), .last_line = text::closing_line(output, room)};
}

}  // namespace cmdq::broker
