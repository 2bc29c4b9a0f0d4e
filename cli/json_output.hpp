#pragma once

#include <string>
#include <vector>

#include "cli/overview.hpp"
#include "cli/task_view.hpp"
#include "core/agents/claude/readable_log.hpp"

// Every document that --json prints. Scripts depend on these: add fields, and change none.
namespace cmdq::cli::json {

void print_task(const TaskView& view);
void print_tasks(const std::vector<TaskView>& views);
void print_result(const Task& task);
void print_removed(TaskId id);
void print_overview(const Overview& overview);
void print_value(const config::Value& value);
void print_settings(const config::Settings& settings);
void print_lines(const std::vector<std::string>& lines);

// One array, printed an item at a time because a log may not fit in memory.
class LogArray {
 public:
  void add(int run, const agents::claude::LogEntry& entry);
  // A line of the client's output, which goes in as a string if it is not JSON.
  void add_raw(std::string_view line);
  void close() const;

 private:
  void add_item(const std::string& item);
  bool empty_ = true;
};

}  // namespace cmdq::cli::json
