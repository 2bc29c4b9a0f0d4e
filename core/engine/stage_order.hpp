#pragma once

#include "core/agents/environment.hpp"
#include "core/config/config.hpp"
#include "core/config/settings.hpp"
#include "core/os/paths.hpp"
#include "core/queue/run.hpp"

namespace cmdq::engine {

// The check of a whole repository and how it is run, for a task that works in one of its folders.
struct RootCommands {
  // Empty for a task at the root.
  static RootCommands for_task(const Task& task, const config::Config& config);

  // Not if the task is to do without the project's check.
  bool guard(const Task& task) const;

  std::string check;
  std::string set_up;
  std::string env_command;
  Seconds time_limit{};
  bool is_the_global_check = false;  // Then the root may be no project at all.
};

// What the broker tells `cmdq stage`, which does the runs that are not the agent's. It carries the
// settings, since the file may be broken by now, and the broker keeps the last good ones.
struct StageOrder {
  static StageOrder of(const Run& run, const os::Paths& paths, const config::Settings& settings,
                       const RootCommands& at_root);
  // Throws std::invalid_argument for anything but the result of words().
  static StageOrder from_words(const std::vector<std::string>& words);
  std::vector<std::string> words() const;

  // Through the run.env_command, with its output in bounds, and leaving no process behind.
  std::vector<std::string> shell_for(const std::string& command, const os::Path& project,
                                     const os::Path& scratch_file) const;

  Stage stage = Stage::check;
  os::Paths paths;
  TaskId task{};
  RunId run{};
  std::string env_command;
  std::string set_up;
  Seconds time_limit{};
  bool audits = false;
  std::string project_check;
  int check_rounds = 0;
  std::string merge_style;
  RootCommands at_root;
  std::vector<std::string> conventions;
};

// Whether a stage has failed for a cause that says nothing of the task: a kill, or a full disk.
bool is_accident(const std::exception& error);

// What a task's set-up and its checks get.
os::Environment stage_environment(const Task& task, const config::Settings& settings,
                                  const agents::Sources& sources);

// Gives whatever runs in one of cmdq's worktrees its CMDQ_PORT.
void add_port(os::Environment& environment, const Conversation& conversation);

}  // namespace cmdq::engine
