#include <ctime>
#include <nlohmann/json.hpp>

#include "standin/api.hpp"

namespace cmdq::standin {
namespace {

using nlohmann::json;

struct Window {
  const char* name;
  int minutes;
  int used_percent;
  std::time_t resets_at;
};

std::vector<Window> windows_for(const Step& step) {
  const std::time_t now = std::time(nullptr);
  std::vector<Window> windows{{"primary", 300, step.used.value_or(42),
                               now + (step.used ? step.reset_in.value_or(7200) : 7200)},
                              {"secondary", 10080, 13, now + 259200}};
  if (!step.limit.empty() || step.overage) {
    Window& full = windows.at(step.limit == "seven_day" ? 1 : 0);
    full.used_percent = 100;
    full.resets_at = now + step.reset_in.value_or(7200);
  }
  return windows;
}

std::map<std::string, std::string> codex_quota_headers(const Step& step) {
  std::map<std::string, std::string> headers;
  for (const Window& window : windows_for(step)) {
    const std::string prefix = std::string("x-codex-") + window.name;
    headers[prefix + "-used-percent"] = std::to_string(window.used_percent);
    headers[prefix + "-window-minutes"] = std::to_string(window.minutes);
    headers[prefix + "-reset-at"] = std::to_string(window.resets_at);
  }
  if (step.overage) {
    headers["x-codex-credits-has-credits"] = "true";
    headers["x-codex-credits-unlimited"] = "false";
  }
  return headers;
}

std::string streamed_response(const Step& step) {
  const std::string serial =
      std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
  std::string stream;
  const auto send = [&](const std::string& type, json fields) {
    fields["type"] = type;
    stream.append("event: ").append(type).append("\ndata: ").append(fields.dump()).append("\n\n");
  };
  const json item = step.tool.empty()
                        ? json{{"type", "message"},
                               {"id", "msg_" + serial},
                               {"role", "assistant"},
                               {"content", {{{"type", "output_text"}, {"text", step.text}}}}}
                        : json{{"type", "function_call"},
                               {"call_id", "call_" + serial},
                               {"name", step.tool},
                               {"arguments", step.input}};
  send("response.created", {{"response", {{"id", "resp_" + serial}}}});
  send("response.output_item.done", {{"item", item}});
  send("response.completed",
       {{"response",
         {{"id", "resp_" + serial},
          {"usage", {{"input_tokens", 2000}, {"output_tokens", 20}, {"total_tokens", 2020}}}}}});
  return stream;
}

Response json_response(int status, const json& body) {
  return {.status = status, .content_type = "application/json", .body = body.dump()};
}

}  // namespace

Response answer_codex(const Step& step) {
  if (step.status != 200) {
    return json_response(step.status, {{"error", {{"message", step.text}}}});
  }
  if (step.limit.empty()) {
    return {.headers = codex_quota_headers(step),
            .content_type = "text/event-stream",
            .body = streamed_response(step)};
  }
  const json reset = step.reset_in ? json(std::time(nullptr) + *step.reset_in) : json();
  Response refusal = json_response(
      429,
      {{"error", {{"type", "usage_limit_reached"}, {"plan_type", "plus"}, {"resets_at", reset}}}});
  if (step.reset_in) {
    refusal.headers = codex_quota_headers(step);
  }
  return refusal;
}

Response codex_usage() {
  json limits{{"allowed", true}, {"limit_reached", false}};
  for (const Window& window : windows_for({})) {
    limits[std::string(window.name) + "_window"] = {
        {"used_percent", window.used_percent},
        {"limit_window_seconds", window.minutes * 60},
        {"reset_after_seconds", window.resets_at - std::time(nullptr)},
        {"reset_at", window.resets_at}};
  }
  return json_response(200, {{"plan_type", "plus"}, {"rate_limit", limits}});
}

}  // namespace cmdq::standin
