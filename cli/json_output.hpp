#pragma once

#include <string>
#include <vector>

#include "cli/checkup.hpp"
#include "cli/overview.hpp"
#include "cli/task_view.hpp"
#include "core/agents/adapter.hpp"
#include "core/live/sessions.hpp"

// Every document that --json prints. Scripts depend on these: add fields, and change none.
namespace cmdq::cli::json {

void print_task(const TaskView& view);
void print_tasks(const std::vector<TaskView>& views);
void print_result(const Task& task);
void print_removed(TaskId id, const std::vector<TaskId>& children);
void print_cleaned(const std::vector<TaskId>& ids);
void print_account_names(const std::vector<Account>& accounts);
void print_overview(const Overview& overview);
void print_usage(const Overview& overview);
void print_waybar(const std::string& text, const std::string& tooltip, const std::string& state,
                  double percent);
void print_sessions(const std::vector<live::Session>& sessions);
void print_events(const std::vector<Event>& events);
void print_changes(const std::vector<std::string>& changes);
void print_checkup(const std::vector<Finding>& findings, const os::Paths& paths);
void print_value(const config::Value& value);
void print_settings(const config::Settings& settings);
void print_lines(const std::vector<std::string>& lines);

// One array, printed an item at a time because a log may not fit in memory.
class LogArray {
 public:
  void add(int run, const agents::LogEntry& entry);
  // A line of the client's output, which goes in as a string if it is not JSON.
  void add_raw(std::string_view line);
  void close() const;

 private:
  void add_item(const std::string& item);
  bool empty_ = true;
};

}  // namespace cmdq::cli::json
