#include "cli/json_output.hpp"

#include "cli/json_parts.hpp"
#include "cli/releases.hpp"
#include "core/attachments/copies.hpp"
#include "core/live/remarks.hpp"
#include "core/notify/notifiers.hpp"
#include "core/text/json.hpp"

namespace cmdq::cli::json {
namespace {

Json check_json(const Task& task) {
  const std::string command =
      task.check.command.empty() ? task.options.check.value_or("") : task.check.command;
  return command.empty() ? Json()
                         : Json{{"command", command},
                                {"passed", task.check.has_passed},
                                {"rounds", task.check.rounds}};
}

Json objections_json(const std::vector<Objection>& objections) {
  Json all = Json::array();
  for (const Objection& objection : objections) {
    all.push_back({{"file", objection.file}, {"what", objection.what.english()}});
  }
  return all;
}

Json handover_json(const std::optional<Handover>& handover) {
  return handover ? Json{{"agent", name_of(handover->from.agent)},
                         {"account", handover->from.account},
                         {"session_id", text_or_null(handover->from.session_id)},
                         {"at", time_or_null(handover->at)}}
                  : Json();
}

Json ceiling_json(const Ceiling& ceiling) {
  return ceiling.budget.empty() ? Json()
                                : Json{{"percent", ceiling.percent},
                                       {"budget", ceiling.budget},
                                       {"until", time_or_null(ceiling.until)}};
}

Json window_json(const std::optional<UsageWindow>& window) {
  if (!window) {
    return {};
  }
  return {{"used_percent", window->used_percent},
          {"resets_at", time_or_null(window->resets_at)},
          {"seen_at", time_or_null(window->seen_at)}};
}

Json account_json(const Account& account, const Overview& overview) {
  Json holds = Json::array();
  for (const Hold& hold : overview.holds) {
    if (hold.account == account.name) {
      holds.push_back({{"kind", name_of(hold.obstacle.kind)},
                       {"model", unless_empty(hold.obstacle.model_family)},
                       {"reason", say_in_english(hold.obstacle.reason)},
                       {"reason_code", hold.obstacle.reason.code()},
                       {"until", time_or_null(hold.obstacle.until)},
                       {"next_try", time_or_null(hold.next_try)},
                       {"next_step", say_in_english(hold.obstacle.advice)}});
    }
  }
  return {{"name", account.name},
          {"agent", name_of(account.agent)},
          {"home", unless_empty(account.home)},
          {"plan", unless_empty(account.check.plan)},
          {"check",
           {{"result", name_of(account.check.result)},
            {"at", time_or_null(account.check.finished_at)},
            {"error", unless_empty(account.check.error)}}},
          {"holds", holds},
          {"five_hour", window_json(account.usage.five_hour)},
          {"seven_day", window_json(account.usage.seven_day)},
          {"ceilings",
           {{"five_hour", ceiling_json(overview.ceilings_of(account.name).five_hour)},
            {"seven_day", ceiling_json(overview.ceilings_of(account.name).seven_day)}}}};
}

Json accounts_json(const Overview& overview) {
  Json accounts = Json::array();
  for (const Account& account : overview.accounts) {
    accounts.push_back(account_json(account, overview));
  }
  return accounts;
}

Json bookmark_json(const Bookmark& bookmark) {
  const Conversation& conversation = bookmark.conversation;
  return {{"name", bookmark.name},           {"session_id", text_or_null(conversation.session_id)},
          {"path", conversation.path},       {"agent", name_of(conversation.agent)},
          {"account", conversation.account}, {"created_at", time_or_null(bookmark.created_at)}};
}

Json attachment_json(const attachments::Attachment& attachment, const os::Paths& paths) {
  const auto size = size_of(attachment, paths);
  return {{"number", attachment.number},
          {"kind", name_of(attachment.kind)},
          {"name", attachment.name},
          {"path", attachment.copy.empty() ? Json() : Json(paths.attachments() / attachment.copy)},
          {"bytes", size ? Json(*size) : Json()},
          {"task", attachment.task ? Json(number(*attachment.task)) : Json()}};
}

void print_inside_string(std::string_view text) {
  in_pieces(text, [](std::string_view piece) {
    const std::string quoted = dumped(piece);
    print_data(std::string_view(quoted).substr(1, quoted.size() - 2));
  });
}

Json value_json(const config::Value& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

Json trash_json(const std::vector<worktrees::Trashed>& trashed) {
  Json all = Json::array();
  for (const worktrees::Trashed& each : trashed) {
    all.push_back({{"folder", each.folder.native()}, {"names", each.names}});
  }
  return all;
}

}  // namespace

Json task_json(const TaskView& view) {
  const Task& task = view.task;
  const auto& tree = task.conversation.worktree;
  const auto assurance = assurance_of(task);
  Json denials = Json::array();
  for (const Denial& denial : task.denials) {
    denials.push_back(
        {{"tool", denial.tool}, {"subject", denial.subject}, {"rules", denial.rules}});
  }
  std::vector<std::string> warnings;
  warnings.reserve(task.warnings.size() + 1);
  for (const Message& warning : task.warnings) {
    warnings.push_back(warning.english());
  }
  if (!task.left_out.empty()) {
    warnings.push_back(task.left_out.english());
  }
  const Findings& findings = task.findings;
  const auto proven = is_proven(task);
  Json remarks = Json::array();
  for (const live::Remark& remark : live::remarks_on(task)) {
    remarks.push_back(remark.text.english());
  }
  return {{"id", number(task.id)},
          {"status", name_of(task.status)},
          {"reason", unless_empty(say_in_english(view.reason))},
          {"reason_code", unless_empty(std::string(view.reason.code()))},
          {"next_step", unless_empty(say_in_english(view.next_step.advice))},
          {"prompt", task.prompt},
          {"path", task.conversation.project()},
          {"agent", name_of(task.conversation.agent)},
          {"account", task.conversation.account},
          {"model", text_or_null(task.options.model)},
          {"effort", text_or_null(task.options.effort)},
          {"permission_mode", text_or_null(task.options.permission_mode)},
          {"allow", task.options.allow},
          {"session_id", text_or_null(task.conversation.session_id)},
          {"not_before", time_or_null(view.not_before)},
          {"runs", task.runs},
          {"failed_attempts", task.failed_attempts},
          {"created_at", time_or_null(task.created_at)},
          {"started_at", time_or_null(task.started_at)},
          {"finished_at", time_or_null(task.finished_at)},
          {"response", text_or_null(task.response)},
          {"outcome", findings.report ? Json(name_of(findings.report->claim)) : Json()},
          {"summary", unless_empty(live::summary_of(task))},
          {"remarks", remarks},
          {"failed_mcp_servers", findings.failed_servers},
          {"denials", denials},
          {"warnings", warnings},
          {"priority", name_of(task.priority)},
          {"parent", task.parent ? Json(number(*task.parent)) : Json()},
          {"target", task.targets_session ? "session" : "path"},
          {"key", text_or_null(task.key)},
          {"images", task.options.images},
          {"todo_since", task.status == Status::todo
                             ? time_or_null(task.parked_at.value_or(task.created_at))
                             : Json()},
          {"stale", is_stale(task, now())},
          {"handed_off", task.handed_off && task.status == Status::done},
          {"branch", tree ? Json(tree->branch) : Json()},
          {"worktree", tree ? Json(task.conversation.path) : Json()},
          {"target_branch", tree && tree->is_for_tasks ? text_or_null(tree->target) : Json()},
          {"check", check_json(task)},
          {"result", assurance ? Json(name_of(*assurance)) : Json()},
          {"proven", proven ? Json(*proven) : Json()},
          {"test_files", findings.audit.files},
          {"objections", objections_json(findings.audit.objections)},
          {"spare", task.options.is_spare},
          {"fallback_agent",
           task.options.fallback ? Json(name_of(task.options.fallback->agent)) : Json()},
          {"moved_from", handover_json(task.handover)}};
}

void print_task(const TaskView& view) {
  print_document(task_json(view));
}

void print_tasks(const std::vector<TaskView>& views) {
  Json tasks = Json::array();
  for (const TaskView& view : views) {
    tasks.push_back(task_json(view));
  }
  print_document(tasks);
}

void print_result(const Task& task) {
  print_document({{"id", number(task.id)},
                  {"status", name_of(task.status)},
                  {"response", text_or_null(task.response)}});
}

void print_removed(TaskId id, const std::vector<TaskId>& children,
                   const std::vector<worktrees::Trashed>& trashed) {
  print_document({{"id", number(id)},
                  {"removed", true},
                  {"children", children},
                  {"trash", trash_json(trashed)}});
}

void print_cleaned(const std::vector<TaskId>& ids, const std::vector<worktrees::Trashed>& trashed) {
  print_document({{"removed", ids}, {"trash", trash_json(trashed)}});
}

void print_account_names(const std::vector<Account>& accounts) {
  Json list = Json::array();
  for (const Account& account : accounts) {
    list.push_back({{"name", account.name},
                    {"agent", name_of(account.agent)},
                    {"home", unless_empty(account.home)}});
  }
  print_document(list);
}

void print_overview(const Overview& overview) {
  Json counts = Json::object();
  for (const auto& [status, count] : overview.counts) {
    counts[std::string(name_of(status))] = count;
  }
  Json blocked = Json::array();
  for (const store::BlockedTask& task : overview.blocked) {
    blocked.push_back({{"task", number(task.id)},
                       {"reason", say_in_english(task.blocker.reason)},
                       {"reason_code", task.blocker.reason.code()},
                       {"next_step", say_in_english(task.blocker.advice)}});
  }

  print_document({{"broker",
                   {{"running", overview.broker.has_value()},
                    {"pid", overview.broker ? Json(*overview.broker) : Json()},
                    {"paused", overview.switches.paused},
                    {"stopped", overview.switches.stopped}}},
                  {"counts", counts},
                  {"blocked", blocked},
                  {"unread", overview.unread},
                  {"inbox", overview.cards},
                  {"budget_set", overview.has_budget},
                  {"accounts", accounts_json(overview)}});
}

void print_usage(const Overview& overview) {
  print_document({{"accounts", accounts_json(overview)}});
}

void print_waybar(const std::string& text, const std::string& tooltip, const std::string& state,
                  double percent) {
  print_document({{"text", text},
                  {"tooltip", tooltip},
                  {"class", state},
                  {"percentage", static_cast<int>(percent)}});
}

void print_sessions(const std::vector<history::Listed>& sessions) {
  Json list = Json::array();
  for (const history::Listed& listed : sessions) {
    const live::Session& session = listed.session;
    list.push_back(
        {{"session_id", session.id},
         {"path", session.path},
         {"title", unless_empty(session.title)},
         {"state", name_of(session.state)},
         {"context_percent", session.context_percent ? Json(*session.context_percent) : Json()},
         {"updated_at", time_or_null(session.updated_at)},
         {"agent", name_of(listed.home.agent)},
         {"interactive", listed.is_interactive},
         {"in_use", listed.is_in_use()},
         {"pid", session.pid > 0 ? Json(session.pid) : Json()},
         {"tmux_pane", unless_empty(session.tmux_pane)},
         {"match", text_or_null(listed.match)}});
  }
  print_document(list);
}

void print_resume_command(const std::string& session_id, const std::string& command) {
  print_document({{"session_id", session_id}, {"command", command}});
}

void print_export(const std::vector<std::string>& files, std::size_t questions,
                  const std::vector<std::string>& warnings) {
  print_document({{"files", files}, {"questions", questions}, {"warnings", warnings}});
}

void print_bookmark(const Bookmark& bookmark) {
  print_document(bookmark_json(bookmark));
}

void print_bookmarks(const std::vector<Bookmark>& bookmarks) {
  print_array(bookmarks, bookmark_json);
}

void print_removed_bookmark(const Bookmark& bookmark, std::size_t attachments) {
  print_document({{"name", bookmark.name}, {"removed", true}, {"attachments", attachments}});
}

void print_attachment(const attachments::Attachment& attachment, const os::Paths& paths,
                      const std::optional<std::string>& text) {
  Json document = attachment_json(attachment, paths);
  document["text"] = text_or_null(text);
  print_document(document);
}

void print_attachments(const attachments::List& list, const os::Paths& paths) {
  print_array(list,
              [&](const attachments::Attachment& each) { return attachment_json(each, paths); });
}

void print_events(const std::vector<Event>& events) {
  const language::Language english("en");
  print_array(events,
              [&](const Event& event) { return Json::parse(notify::to_json(event, english)); });
}

void print_changes(const std::vector<std::string>& changes) {
  print_document({{"changed", !changes.empty()}, {"changes", changes}});
}

void print_checkup(const std::vector<Finding>& findings, const os::Paths& paths) {
  Json checks = Json::array();
  for (const Finding& finding : findings) {
    checks.push_back({{"name", finding.name},
                      {"status", name_of(finding.health)},
                      {"detail", finding.detail},
                      {"fix", unless_empty(finding.fix)}});
  }
  print_document({{"checks", checks},
                  {"paths",
                   {{"config", paths.config_file()},
                    {"state", paths.state_dir},
                    {"store", paths.store()},
                    {"board", paths.board()}}}});
}

void print_value(const config::Value& value) {
  print_document(value_json(value));
}

void print_settings(const config::Settings& settings) {
  Json values = Json::object();
  for (const config::Setting& setting : config::all_settings()) {
    values[std::string(setting.key)] = value_json(setting.get(settings));
  }
  print_document(values);
}

void print_text(const std::string& text) {
  print_document({{"text", text}});
}

void print_update(std::string_view status, const std::optional<std::string>& newest,
                  const std::optional<std::string>& source) {
  print_document({{"status", status},
                  {"installed", status == "updated" ? text_or_null(newest) : Json(own_version())},
                  {"newest", text_or_null(newest)},
                  {"source", text_or_null(source)}});
}

void print_lines(const std::vector<std::string>& lines) {
  print_document(lines);
}

void LogArray::add(int run, const agents::LogEntry& entry) {
  add_item(dumped({{"run", run}, {"kind", name_of(entry.kind)}, {"text", entry.text}}));
}

void LogArray::add_raw(std::string_view line) {
  const std::string mended = text::mended_json(line);
  add_item(Json::accept(mended) ? mended : dumped(line));
}

void LogArray::add_item(const std::string& item) {
  print_data((std::exchange(empty_, false) ? "[\n" : ",\n") + item);
}

void LogArray::close() const {
  print_data(empty_ ? "[]\n" : "\n]\n");
}

void HistoryArray::add_question(int number, std::string_view text, std::optional<WallTime> at) {
  print_data((empty_ ? "[\n" : end_of_item() + ",\n") + R"({"number":)" + std::to_string(number) +
             R"(,"at":)" + dumped(time_or_null(at)) + R"(,"question":")");
  print_inside_string(text);
  print_data(R"(","reply":)");
  empty_ = false;
  has_reply_ = false;
}

void HistoryArray::add_to_reply(std::string_view part) {
  print_data(std::exchange(has_reply_, true) ? R"(\n\n)" : "\"");
  print_inside_string(part);
}

std::string HistoryArray::end_of_item() const {
  return has_reply_ ? "\"}" : "null}";
}

void HistoryArray::close() const {
  print_data(empty_ ? "[]\n" : end_of_item() + "\n]\n");
}

}  // namespace cmdq::cli::json
