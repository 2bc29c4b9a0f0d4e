#include <ctime>
#include <nlohmann/json.hpp>

#include "standin/api.hpp"

namespace cmdq::standin {
namespace {

using nlohmann::json;

std::map<std::string, std::string> quota_headers(const Step& step) {
  std::map<std::string, std::string> headers;
  const auto set = [&](const std::string& name, const std::string& value) {
    headers["anthropic-ratelimit-unified-" + name] = value;
  };
  const auto in_seconds = [](int seconds) { return std::to_string(std::time(nullptr) + seconds); };

  const bool exhausted = !step.limit.empty() || step.overage;
  const std::string claim = step.limit.empty() ? "five_hour" : step.limit;
  set("status", exhausted ? "rejected" : "allowed");
  set("representative-claim", claim);
  if (step.overage) {
    set("overage-status", "allowed");
    set("overage-in-use", "true");
  }
  if (claim == "overage") {
    set("overage-status", "rejected");
    set("overage-disabled-reason", "org_level_disabled_until");
  }
  if (exhausted && !step.reset_in) {
    return headers;
  }
  const std::string reset = in_seconds(step.reset_in.value_or(7200));
  const bool weekly = claim == "seven_day";
  set("reset", reset);
  set("5h-utilization",
      exhausted && claim == "five_hour" ? "1.0" : std::to_string(step.used.value_or(25) / 100.0));
  set("5h-reset", claim == "five_hour" ? reset : in_seconds(7200));
  set("7d-utilization", weekly ? "1.0" : "0.1");
  set("7d-reset", weekly ? reset : in_seconds(259200));
  return headers;
}

std::string streamed_message(const Step& step, const std::string& model) {
  const std::string serial =
      std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
  std::string stream;
  const auto send = [&](const std::string& type, json fields) {
    fields["type"] = type;
    stream.append("event: ").append(type).append("\ndata: ").append(fields.dump()).append("\n\n");
  };
  const bool calls_tool = !step.tool.empty();
  const json block = calls_tool ? json{{"type", "tool_use"},
                                       {"id", "toolu_" + serial},
                                       {"name", step.tool},
                                       {"input", json::object()}}
                                : json{{"type", "text"}, {"text", ""}};
  const json delta = calls_tool ? json{{"type", "input_json_delta"}, {"partial_json", step.input}}
                                : json{{"type", "text_delta"}, {"text", step.text}};

  send("message_start", {{"message",
                          {{"id", "msg_" + serial},
                           {"type", "message"},
                           {"role", "assistant"},
                           {"model", model},
                           {"content", json::array()},
                           {"usage", {{"input_tokens", 2000}, {"output_tokens", 0}}}}}});
  send("content_block_start", {{"index", 0}, {"content_block", block}});
  send("content_block_delta", {{"index", 0}, {"delta", delta}});
  send("content_block_stop", {{"index", 0}});
  send("message_delta", {{"delta", {{"stop_reason", calls_tool ? "tool_use" : "end_turn"}}},
                         {"usage", {{"output_tokens", 20}}}});
  send("message_stop", json::object());
  return stream;
}

Response error_response(int status, const std::string& message) {
  const std::map<int, std::string> types{{400, "invalid_request_error"},
                                         {401, "authentication_error"},
                                         {404, "not_found_error"},
                                         {429, "rate_limit_error"},
                                         {529, "overloaded_error"}};
  const json error{{"type", types.contains(status) ? types.at(status) : "api_error"},
                   {"message", message}};
  return {.status = status,
          .content_type = "application/json",
          .body = json{{"type", "error"}, {"error", error}}.dump()};
}

}  // namespace

Response answer_claude(const Step& step, const std::string& model) {
  if (step.status != 200) {
    return error_response(step.status, step.text);
  }
  Response response = step.limit.empty() ? Response{.content_type = "text/event-stream",
                                                    .body = streamed_message(step, model)}
                                         : error_response(429, "Usage limit reached");
  response.headers = quota_headers(step);
  return response;
}

}  // namespace cmdq::standin
