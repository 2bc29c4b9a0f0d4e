#pragma once

#include <optional>

#include "cli/context.hpp"
#include "cli/json_output.hpp"
#include "core/os/line_reader.hpp"
#include "core/os/platform.hpp"

namespace cmdq::cli {

// Prints the logs of a task's runs, in order.
class TaskLog {
 public:
  TaskLog(Context& context, TaskId task, bool raw);

  void print_so_far();
  // Goes on printing until the task ends or needs a person.
  void follow();

 private:
  void catch_up();
  void print_run(const store::PastRun& run);
  void print_line(std::string_view line);
  void print_entry(const agents::LogEntry& entry);

  Context& context_;
  TaskId task_;
  bool raw_;
  std::size_t runs_printed_ = 0;
  const agents::Adapter* adapter_ = nullptr;
  bool has_output_ = false;
  std::optional<os::LineReader> reader_;  // Of the run after those.
  std::optional<os::GrowthWatch> growth_;
  os::Fd watched_log_;
  json::LogArray array_;
};

}  // namespace cmdq::cli
