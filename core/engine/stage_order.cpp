#include "core/engine/stage_order.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "core/agents/env_command.hpp"
#include "core/engine/policy.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::engine {

RootCommands RootCommands::for_task(const Task& task, const config::Config& config) {
  const Worktree* tree = task.conversation.task_worktree();
  if (tree == nullptr || tree->repository == task.conversation.project()) {
    return {};
  }
  const config::Settings& settings = config.for_path(tree->repository);
  return {.check = std::string(text::trim(settings.check)),
          .set_up = settings.worktree_setup,
          .env_command = settings.env_command,
          .time_limit = Seconds(settings.check_timeout_secs),
          .is_the_global_check = settings.check == config.global.check};
}

bool RootCommands::guard(const Task& task) const {
  return !check.empty() && !text::is_blank(task.options.check.value_or(check));
}

StageOrder StageOrder::of(const Run& run, const os::Paths& paths, const config::Settings& settings,
                          const RootCommands& at_root) {
  return {.stage = run.stage,
          .paths = paths,
          .task = run.task,
          .run = run.id,
          .env_command = settings.env_command,
          .set_up = settings.worktree_setup,
          .time_limit = Seconds(settings.check_timeout_secs),
          .audits = settings.audit,
          .project_check = std::string(text::trim(settings.check)),
          .check_rounds = static_cast<int>(settings.check_rounds),
          .merge_style = settings.merge_style,
          .at_root = at_root,
          .conventions = settings.test_conventions};
}

std::vector<std::string> StageOrder::words() const {
  std::vector<std::string> all{std::string(name_of(stage)),
                               paths.state_dir,
                               std::to_string(number(task)),
                               std::to_string(number(run)),
                               env_command,
                               set_up,
                               std::to_string(time_limit.count()),
                               audits ? "audit" : "no-audit",
                               project_check,
                               std::to_string(check_rounds),
                               merge_style,
                               at_root.check,
                               at_root.set_up,
                               at_root.env_command,
                               std::to_string(at_root.time_limit.count()),
                               at_root.is_the_global_check ? "global" : "own"};
  all.insert(all.end(), conventions.begin(), conventions.end());
  return all;
}

StageOrder StageOrder::from_words(const std::vector<std::string>& words) {
  constexpr std::size_t fixed_words = 16;
  const auto stage = words.size() >= fixed_words ? from_name<Stage>(words[0]) : std::nullopt;
  if (!stage || asks_a_model(*stage)) {
    throw std::invalid_argument("`cmdq stage` is run by the broker, not by you.");
  }
  const auto number_in = [](const std::string& word) {
    return text::parse_number<std::int64_t>(word).value_or(0);
  };
  return {.stage = *stage,
          .paths = {.state_dir = words[1]},
          .task = TaskId{number_in(words[2])},
          .run = RunId{number_in(words[3])},
          .env_command = words[4],
          .set_up = words[5],
          .time_limit = Seconds(number_in(words[6])),
          .audits = words[7] == "audit",
          .project_check = words[8],
          .check_rounds = static_cast<int>(number_in(words[9])),
          .merge_style = words[10],
          .at_root = {words[11], words[12], words[13], Seconds(number_in(words[14])),
                      words[15] == "global"},
          .conventions = {words.begin() + fixed_words, words.end()}};
}

std::vector<std::string> StageOrder::shell_for(const std::string& command, const os::Path& project,
                                               const os::Path& scratch_file) const {
  return {os::sibling_program("cmdq-keeper"), "shell",
          agents::wrapped_command(env_command, project, command, scratch_file)};
}

// git and the project's commands tell of a full disk only in words.
bool is_accident(const std::exception& error) {
  constexpr std::array full_disk{"No space left on device", "disk is full",    "Out of diskspace",
                                 "unable to write",         "failed to write", "couldn't write"};
  return why(error).mentions("git_killed") ||
         std::ranges::any_of(
             full_disk, [&](const char* words) { return text::contains(error.what(), words); });
}

os::Environment stage_environment(const Task& task, const config::Settings& settings,
                                  const agents::Sources& sources) {
  os::Environment environment = agents::project_environment(
      sources, client_policy(settings, Agent::claude), task.options.search_path);
  environment["PWD"] = task.conversation.path;
  environment["CMDQ_PROJECT"] = task.conversation.project();
  environment["CMDQ_TASK"] = std::to_string(number(task.id));
  add_port(environment, task.conversation);
  return environment;
}

void add_port(os::Environment& environment, const Conversation& conversation) {
  if (conversation.worktree) {
    environment["CMDQ_PORT"] = std::to_string(port_of(*conversation.worktree));
  }
}

}  // namespace cmdq::engine
