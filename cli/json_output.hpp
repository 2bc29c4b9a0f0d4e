#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "cli/checkup.hpp"
#include "cli/overview.hpp"
#include "cli/task_view.hpp"
#include "core/agents/adapter.hpp"
#include "core/history/catalog.hpp"
#include "core/worktrees/trash.hpp"

// Every document that --json prints. Scripts depend on these: add fields, and change none.
namespace cmdq::cli::json {

nlohmann::ordered_json task_json(const TaskView& view);
void print_task(const TaskView& view);
void print_tasks(const std::vector<TaskView>& views);
void print_result(const Task& task);
void print_removed(TaskId id, const std::vector<TaskId>& children,
                   const std::vector<worktrees::Trashed>& trashed);
void print_cleaned(const std::vector<TaskId>& ids, const std::vector<worktrees::Trashed>& trashed);
void print_account_names(const std::vector<Account>& accounts);
void print_overview(const Overview& overview);
void print_usage(const Overview& overview);
void print_waybar(const std::string& text, const std::string& tooltip, const std::string& state,
                  double percent);
void print_sessions(const std::vector<history::Listed>& sessions);
void print_resume_command(const std::string& session_id, const std::string& command);
void print_export(const std::vector<std::string>& files, std::size_t questions,
                  const std::vector<std::string>& warnings);
void print_bookmark(const Bookmark& bookmark);
void print_bookmarks(const std::vector<Bookmark>& bookmarks);
void print_removed_bookmark(const Bookmark& bookmark, std::size_t attachments);
void print_attachment(const attachments::Attachment& attachment, const os::Paths& paths,
                      const std::optional<std::string>& text);
void print_attachments(const attachments::List& list, const os::Paths& paths);
void print_events(const std::vector<Event>& events);
void print_changes(const std::vector<std::string>& changes);
void print_checkup(const std::vector<Finding>& findings, const os::Paths& paths);
void print_value(const config::Value& value);
void print_settings(const config::Settings& settings);
void print_lines(const std::vector<std::string>& lines);
void print_text(const std::string& text);
void print_update(std::string_view status, const std::optional<std::string>& newest,
                  const std::optional<std::string>& source);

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

// The same for a session's questions. Even one reply may not fit.
class HistoryArray {
 public:
  void add_question(int number, std::string_view text, std::optional<WallTime> at);
  void add_to_reply(std::string_view part);
  void close() const;

 private:
  std::string end_of_item() const;
  bool empty_ = true;
  bool has_reply_ = false;
};

}  // namespace cmdq::cli::json
