#include "core/agents/claude/events.hpp"

#include <cmath>

#include "core/agents/claude/rules.hpp"
#include "core/agents/repeats.hpp"
#include "core/agents/stream_json.hpp"
#include "core/queue/run.hpp"
#include "core/text/text.hpp"
#include "core/text/time_patterns.hpp"
#include "core/text/times.hpp"

namespace cmdq::agents::claude {
namespace {

std::string subject_of(const Json& input) {
  for (const std::string_view field : subject_fields) {
    if (const auto subject = get<std::string_view>(input[field])) {
      return std::string(*subject);
    }
  }
  return {};
}

std::size_t fingerprint_of_call(const Json& block, const std::string& caller) {
  std::string call = caller + text_of(block["name"]);
  if (const auto input = get<simdjson::dom::object>(block["input"])) {
    for (const auto [name, value] : *input) {
      // The model may word that anew each time.
      call += name == "description" ? "" : std::string(name) + simdjson::minify(value);
    }
  }
  return std::hash<std::string>()(call);
}

Init parse_init(const Json& event) {
  Init init{.session_id = text_of(event["session_id"]),
            .model = text_of(event["model"]),
            .cwd = text_of(event["cwd"])};
  for (const Json& tool : items(event["tools"])) {
    init.asks_for_report = init.asks_for_report || text_of(tool) == report_tool;
  }
  for (const Json& server : items(event["mcp_servers"])) {
    if (text_of(server["status"]) == "failed") {
      init.failed_servers.push_back(text::one_line(text_of(server["name"])));
    }
  }
  return init;
}

std::optional<UsageWindow> parse_window(const Json& window, WallTime now) {
  // A fraction here, though a percentage in the client's other outputs. Overage can pass 1.
  const auto used = get<double>(window["utilization"]);
  if (!used || *used < 0 || *used > 10) {
    return std::nullopt;
  }
  return UsageWindow{.used_percent = std::round(*used * 1000) / 10,
                     .resets_at = epoch_seconds(window["resetsAt"]),
                     .seen_at = now};
}

Event parse_system(const Json& event) {
  const std::string subtype = text_of(event["subtype"]);
  if (subtype == "init") {
    return parse_init(event);
  }
  if (subtype == "permission_denied") {
    return PermissionDenied{text_of(event["tool_use_id"])};
  }
  if (subtype == "background_tasks_changed") {
    return BackgroundTasks{items(event["tasks"]).size()};
  }
  return {};
}

Event parse_assistant(const Json& event) {
  const std::string caller = text_of(event["parent_tool_use_id"]);
  const bool from_subagent = !caller.empty();
  if (is_true(event["is_api_error_message"])) {
    const Json details = event["api_error_params"];
    return ApiError{.from_subagent = from_subagent,
                    .error = text_of(event["error"]),
                    .api_error = text_of(event["api_error"]),
                    .limit_kind = text_of(details["limit_kind"]),
                    .limit_model = text_of(details["limit_model"]),
                    .resets_at = epoch_seconds(details["rate_limit_info"]["resetsAt"])};
  }
  if (text_of(event["message"]["model"]) == "<synthetic>") {
    return {};
  }
  const Json usage = event["message"]["usage"];
  ModelOutput output{.from_subagent = from_subagent,
                     .message_id = text_of(event["message"]["id"]),
                     .tokens = {.input = count_of(usage["input_tokens"]) +
                                         count_of(usage["cache_creation_input_tokens"]),
                                .cached = count_of(usage["cache_read_input_tokens"]),
                                .output = count_of(usage["output_tokens"])}};
  for (const Json& block : items(event["message"]["content"])) {
    if (text_of(block["type"]) == "tool_use") {
      output.calls.push_back({.id = text_of(block["id"]),
                              .tool = text_of(block["name"]),
                              .subject = subject_of(block["input"]),
                              .fingerprint = fingerprint_of_call(block, caller)});
      output.report =
          output.calls.back().tool == report_tool ? as_text(block["input"]) : output.report;
    } else if (const auto words = get<std::string_view>(block["text"])) {
      output.text = text::first_bytes(*words, max_last_words_bytes);
    }
  }
  return output;
}

Event parse_user(const Json& event) {
  ToolResults results;
  for (const Json& block : items(event["message"]["content"])) {
    const bool has_failed = is_true(block["is_error"]);
    results.results.push_back(
        {.call_id = text_of(block["tool_use_id"]),
         .has_failed = has_failed,
         .fingerprint = fingerprint_of_result(as_text(block["content"]), has_failed)});
  }
  return results;
}

Event parse_rate_limit(const Json& info, WallTime now) {
  return RateLimit{.using_overage = is_true(info["isUsingOverage"]),
                   .resets_at = epoch_seconds(info["resetsAt"]),
                   .usage = {.five_hour = parse_window(info["unifiedWindows"]["five_hour"], now),
                             .seven_day = parse_window(info["unifiedWindows"]["seven_day"], now)}};
}

Event parse_result(const Json& event) {
  Result result{.is_error = get<bool>(event["is_error"]).value_or(true),
                .session_id = text_of(event["session_id"]),
                .text = text_of(event["result"]),
                .terminal_reason = text_of(event["terminal_reason"]),
                .api_error = text_of(event["api_error"]),
                .startup_failure = text_of(event["startup_failure_reason"]),
                .http_status = get<std::int64_t>(event["api_error_status"]).value_or(0),
                .turns = get<std::int64_t>(event["num_turns"]).value_or(0),
                .local_command = !text_of(event["local_command"]).empty(),
                .report = as_text(event["structured_output"])};
  if (const auto models = get<simdjson::dom::object>(event["model_usage_since_last_result"])) {
    Tokens& sum = result.tokens.emplace();
    for (const auto [model, element] : *models) {
      const Json used = simdjson::dom::element(element);
      sum += {.input = count_of(used["inputTokens"]) + count_of(used["cacheCreationInputTokens"]),
              .cached = count_of(used["cacheReadInputTokens"]),
              .output = count_of(used["outputTokens"])};
    }
  }
  for (const Json& error : items(event["errors"])) {
    result.text.append(result.text.empty() ? "" : "\n").append(text_of(error));
  }
  for (const Json& denial : items(event["permission_denials"])) {
    result.denied.push_back({.id = text_of(denial["tool_use_id"]),
                             .tool = text_of(denial["tool_name"]),
                             .subject = subject_of(denial["tool_input"])});
  }
  return result;
}

}  // namespace

Event parse_event(std::string_view line, WallTime now) {
  // A parser of its own for each line, so that one huge line does not keep its memory.
  simdjson::dom::parser parser;
  const Json event = parse_record(parser, line);
  const std::string type = text_of(event["type"]);
  if (type == "system") {
    return parse_system(event);
  }
  if (type == "assistant") {
    return parse_assistant(event);
  }
  if (type == "user") {
    return parse_user(event);
  }
  if (type == "rate_limit_event") {
    // A new broker reads old lines again, and their figures must not pass for new.
    const auto written = text::parse_rfc3339(text_of(event["written_at"]));
    return parse_rate_limit(event["rate_limit_info"],
                            written ? std::chrono::floor<Millis>(*written) : now);
  }
  return type == "result" ? parse_result(event) : Event();
}

}  // namespace cmdq::agents::claude
