#include "core/agents/claude/readable_log.hpp"

#include <nlohmann/json.hpp>

#include "core/agents/claude/rules.hpp"
#include "core/agents/json_fields.hpp"
#include "core/agents/report.hpp"
#include "core/text/json.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents::claude {
namespace {

using nlohmann::json;

constexpr const char* report_receipt = "Structured output provided successfully";

std::string describe_call(const json& block) {
  const json input = block.value("input", json::object());
  for (const std::string_view field : subject_fields) {
    if (input.contains(field)) {
      return block.value("name", "") + ": " + input.value(std::string(field), "");
    }
  }
  return block.value("name", "");
}

TodoState todo_state_in(const json& item) {
  const std::string status = text_field(item, "status");
  if (status == "deleted") {
    return TodoState::dropped;
  }
  return status == "completed" ? TodoState::done : TodoState::open;
}

// The client has one set of tools or the other, by its settings.
std::optional<TodoChange> todo_change_in(const json& call) {
  const std::string tool = text_field(call, "name");
  const json& input = field(call, "input");
  TodoChange change;
  if (tool == "TodoWrite") {
    std::ranges::transform(field(input, "todos"), std::back_inserter(change.whole_list.emplace()),
                           todo_state_in);
  } else if (tool == "TaskUpdate" && input.contains("status")) {
    change.item = text::parse_number<std::size_t>(text_field(input, "taskId")).value_or(0);
    change.state = todo_state_in(input);
  } else if (tool != "TaskCreate") {
    return std::nullopt;
  }
  return change;
}

std::string text_of(const json& content) {
  if (content.is_string()) {
    return content;
  }
  std::string text;
  for (const json& block : content) {
    text.append(block.value("text", ""));
  }
  return text;
}

std::vector<LogEntry> message_entries(const json& event) {
  const bool from_model = event.at("type") == "assistant";
  const bool failed = event.value("is_api_error_message", false);
  std::vector<LogEntry> entries;
  for (const json& block : event.at("message").at("content")) {
    const std::string type = block.is_object() ? block.value("type", "") : "";
    if (type == "text" && from_model) {
      entries.push_back({failed ? EntryKind::error : EntryKind::text, block.value("text", "")});
    } else if (type == "tool_use" && block.value("name", "") == report_tool) {
      entries.push_back({EntryKind::text, read_answer(block.value("input", json()).dump()).reply});
    } else if (type == "tool_use") {
      entries.push_back({EntryKind::tool, describe_call(block), todo_change_in(block)});
    } else if (type == "tool_result" && block.value("content", json()) != report_receipt) {
      entries.push_back({EntryKind::output, text_of(block.value("content", json("")))});
    }
  }
  return entries;
}

std::vector<LogEntry> system_entries(const json& event) {
  const std::string subtype = event.value("subtype", "");
  if (subtype == "init") {
    std::vector<LogEntry> entries{{EntryKind::note, "session " + event.value("session_id", "") +
                                                        ", model " + event.value("model", "")}};
    for (const json& server : event.value("mcp_servers", json::array())) {
      if (server.value("status", "") == "failed") {
        entries.push_back({EntryKind::error, "MCP server failed: " + server.value("name", "")});
      }
    }
    return entries;
  }
  if (subtype == "api_retry") {
    return {{EntryKind::note, "retrying a request (" + event.value("error", "no answer") + ")"}};
  }
  if (subtype == "permission_denied") {
    return {{EntryKind::error, "denied " + event.value("tool_name", "")}};
  }
  if (subtype == "model_fallback") {
    return {{EntryKind::note, "falling back to " + event.value("fallback_model", "")}};
  }
  return {};
}

// A result's own text only repeats the last message.
std::vector<LogEntry> result_entries(const json& event) {
  std::vector<LogEntry> entries;
  for (const json& error : event.value("errors", json::array())) {
    entries.push_back({EntryKind::error, error});
  }
  return entries;
}

}  // namespace

std::vector<LogEntry> readable_entries(std::string_view line) {
  try {
    const json event = json::parse(text::mended_json(line));
    const std::string type = event.value("type", "");
    if (type == "assistant" || type == "user") {
      return message_entries(event);
    }
    if (type == "system") {
      return system_entries(event);
    }
    return type == "result" ? result_entries(event) : std::vector<LogEntry>();
  } catch (const json::exception&) {
    return {{EntryKind::output, std::string(line)}};
  }
}

}  // namespace cmdq::agents::claude
