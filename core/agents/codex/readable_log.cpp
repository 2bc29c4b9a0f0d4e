#include "core/agents/codex/readable_log.hpp"

#include "core/agents/json_fields.hpp"
#include "core/agents/report.hpp"

namespace cmdq::agents::codex {
namespace {

using nlohmann::json;

std::vector<LogEntry> started_entries(const json& item) {
  const std::string type = text_field(item, "type");
  if (type == "command_execution") {
    return {{EntryKind::tool, "Command: " + text_field(item, "command")}};
  }
  if (type == "mcp_tool_call") {
    return {{EntryKind::tool, text_field(item, "server") + ": " + text_field(item, "tool")}};
  }
  return {};
}

std::vector<LogEntry> completed_entries(const json& item) {
  const std::string type = text_field(item, "type");
  if (type == "agent_message") {
    return {{EntryKind::text, read_answer(text_field(item, "text")).reply}};
  }
  if (type == "error") {
    return {{EntryKind::note, text_field(item, "message")}};  // Only a warning.
  }
  if (type == "web_search") {
    return {{EntryKind::tool, "Search: " + text_field(item, "query")}};
  }
  std::vector<LogEntry> entries{{EntryKind::output, text_field(item, "aggregated_output")}};
  for (const json& change : field(item, "changes")) {
    entries.push_back({EntryKind::tool, "Edit: " + text_field(change, "path")});
  }
  if (const std::string status = text_field(item, "status");
      status == "failed" || status == "declined") {
    const json& code = field(item, "exit_code");
    entries.push_back({EntryKind::error, code.is_number() ? "exit code " + code.dump() : status});
  }
  return entries;
}

}  // namespace

std::vector<LogEntry> readable_entries(std::string_view line) {
  const json event = parse_json(line);
  const std::string type = text_field(event, "type");
  if (!event.is_object()) {
    return {{EntryKind::output, std::string(line)}};
  }
  if (type == "thread.started") {
    return {{EntryKind::note, "session " + text_field(event, "thread_id")}};
  }
  if (const json& item = field(event, "item"); text_field(item, "type") == "todo_list") {
    std::vector<TodoState> list;
    for (const json& each : field(item, "items")) {
      list.push_back(field(each, "completed") == true ? TodoState::done : TodoState::open);
    }
    return {{EntryKind::note, "", TodoChange{list}}};
  }
  if (type == "item.started") {
    return started_entries(field(event, "item"));
  }
  if (type == "item.completed") {
    return completed_entries(field(event, "item"));
  }
  if (type == "turn.failed") {
    return {{EntryKind::error, text_field(field(event, "error"), "message")}};
  }
  // Any other error is repeated by the failed turn.
  if (std::string message = text_field(event, "message"); message.starts_with("Reconnecting")) {
    return {{EntryKind::note, std::move(message)}};
  }
  return {};
}

}  // namespace cmdq::agents::codex
