#include "broker/stages.hpp"

#include "core/attachments/markers.hpp"
#include "core/audit/failures.hpp"
#include "core/engine/policy.hpp"
#include "core/engine/stage_order.hpp"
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

}  // namespace

os::Command stage_command(const Run& run, const Task& task, const config::Settings& settings,
                          const agents::Sources& sources, const os::Paths& paths) {
  const std::string& path = task.conversation.path;
  os::Command command{
      .argv = engine::StageOrder::of(run, paths, settings).words(),
      .environment = agents::project_environment(
          sources, engine::client_policy(settings, Agent::claude), task.options.search_path),
      .directory = run.stage == Stage::setup ? "/" : path};
  command.argv.insert(command.argv.begin(), {os::sibling_program("cmdq"), "stage"});
  command.environment["PWD"] = path;
  command.environment["CMDQ_PROJECT"] = task.conversation.project();
  command.environment["CMDQ_TASK"] = std::to_string(number(task.id));
  return command;
}

StageExit stage_exit(std::optional<int> code, const os::RunFiles& files,
                     const std::string& errors) {
  const std::string whole = os::read_file(files.log, std::size_t{2} << 20U).value_or("") + errors;
  const std::string output(
      text::trim(text::harmless(text::replace_all(trimmed(whole), "\r\n", "\n"))));
  // cmdq's own account of what is wrong with a worktree comes last, and names long paths.
  return {.code = code,
          .output = as_quotation(output),
          .telling_line = code == exit_cannot_start ? text::closing_line(output, 600)
                                                    : audit::telling_line(whole, 200)};
}

}  // namespace cmdq::broker
