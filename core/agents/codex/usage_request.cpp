#include "core/agents/codex/usage_request.hpp"

#include "core/agents/codex/replies.hpp"
#include "core/agents/codex/verdict.hpp"
#include "core/agents/codex/windows.hpp"
#include "core/agents/json_fields.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents::codex {
namespace {

using nlohmann::json;

constexpr int limits_request = 2;
constexpr int not_a_chatgpt_login = -32600;

std::vector<Window> windows_in(const json& limits, WallTime now) {
  std::vector<Window> windows;
  for (const char* name : {"primary", "secondary"}) {
    const json& used = field(field(limits, name), "usedPercent");
    const json& minutes = field(field(limits, name), "windowDurationMins");
    const json& reset = field(field(limits, name), "resetsAt");
    if (used.is_number() && used >= 0 && used <= 1000 && minutes.is_number_integer()) {
      windows.push_back(
          {.minutes = minutes,
           .figures = {.used_percent = used,
                       .resets_at = reset.is_number() ? from_epoch_seconds(reset) : std::nullopt,
                       .seen_at = now}});
    }
  }
  return windows;
}

}  // namespace

bool has_answered(std::string_view output) {
  return !reply_to(limits_request, output).is_null();
}

UsageAnswer parse_usage_answer(std::string_view output, std::string_view error_output,
                               WallTime now) {
  const json reply = reply_to(limits_request, output);
  const json& limits = field(field(reply, "result"), "rateLimits");
  UsageAnswer answer{.check = {.finished_at = now}};
  if (limits.is_object()) {
    answer.check.result = CheckResult::answered;
    answer.check.plan = text_field(limits, "planType");
    answer.check.login = "ChatGPT";
    answer.check.figures = field(limits, "primary").dump() + field(limits, "secondary").dump();
    answer.usage = usage_in(windows_in(limits, now));
  } else if (field(field(reply, "error"), "code") == not_a_chatgpt_login) {
    answer.check.result = CheckResult::unavailable;
  } else {
    const std::string cause = reply.is_null() ? without_warnings(error_output)
                                              : text_field(field(reply, "error"), "message");
    answer.check.result = CheckResult::failed;
    answer.check.error =
        cause.empty() ? "the client gave no answer" : text::fit(text::one_line(cause), 200);
  }
  return answer;
}

}  // namespace cmdq::agents::codex
