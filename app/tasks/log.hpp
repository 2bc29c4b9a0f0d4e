#pragma once

#include "app/context.hpp"
#include "core/agents/adapter.hpp"
#include "core/os/line_reader.hpp"
#include "core/os/platform.hpp"

namespace cmdq::app {

struct LogListener {
  // Runs are counted from 1.
  std::function<void(int run, Stage stage, WallTime started_at)> on_run;
  std::function<void(int run, const agents::LogEntry& entry)> on_entry;
  // If set, it gets each line of the client's own output, and the others get nothing.
  std::function<void(std::string_view line)> on_raw_line;
  bool takes_empty_entries = false;       // Such as the end of a call that has printed nothing.
  std::optional<std::size_t> last_bytes;  // Of each log that is not compressed; by default, all.
};

// Reads the logs of a task's runs, in order. Each call goes on where the last one stopped.
class TaskLog {
 public:
  explicit TaskLog(TaskId task) : task_(task) {}

  void catch_up(Context& context, const LogListener& listener);
  // Goes on reading until the task ends or needs a person, and gives notice of why it waits.
  void follow(Context& context, const LogListener& listener);

 private:
  void read_run(const Context& context, const store::PastRun& run, const LogListener& listener);

  TaskId task_;
  std::size_t runs_read_ = 0;
  bool has_output_ = false;
  std::optional<os::LineReader> reader_;  // Of the run after those.
  std::optional<os::GrowthWatch> growth_;
  os::Fd watched_log_;
};

}  // namespace cmdq::app
