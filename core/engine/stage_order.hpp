#pragma once

#include "core/config/settings.hpp"
#include "core/os/paths.hpp"
#include "core/queue/run.hpp"

namespace cmdq::engine {

// What the broker tells `cmdq stage`, which does the runs that are not the agent's. It carries the
// settings, since the file may be broken by now, and the broker keeps the last good ones.
struct StageOrder {
  static StageOrder of(const Run& run, const os::Paths& paths, const config::Settings& settings);
  // Throws std::invalid_argument for anything but the result of words().
  static StageOrder from_words(const std::vector<std::string>& words);
  std::vector<std::string> words() const;

  // As a process of this run, through the run.env_command and with its output in bounds.
  std::vector<std::string> shell_for(const std::string& command, const os::Path& project) const;

  Stage stage = Stage::check;
  os::Paths paths;
  TaskId task{};
  RunId run{};
  std::string env_command;
  std::string set_up;
  Seconds time_limit{};
  bool audits = false;
  std::vector<std::string> conventions;
};

}  // namespace cmdq::engine
