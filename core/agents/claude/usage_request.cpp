#include "core/agents/claude/usage_request.hpp"

#include <nlohmann/json.hpp>

#include "core/agents/claude/login_question.hpp"
#include "core/agents/json_fields.hpp"
#include "core/text/text.hpp"
#include "core/text/time_patterns.hpp"
#include "core/text/times.hpp"

namespace cmdq::agents::claude {
namespace {

using nlohmann::json;

std::optional<UsageWindow> parse_window(const json& window, WallTime now) {
  const json& used = field(window, "utilization");
  if (!used.is_number() || used < 0 || used > 1000) {
    return std::nullopt;
  }
  const auto reset = text::parse_rfc3339(text_field(window, "resets_at"));
  return UsageWindow{
      .used_percent = used,
      .resets_at = reset ? std::optional(std::chrono::floor<Millis>(*reset)) : std::nullopt,
      .seen_at = now};
}

void read_usage(const json& body, WallTime now, UsageAnswer& answer) {
  const json& limits = field(body, "rate_limits");
  answer.check.plan = text_field(body, "subscription_type");
  if (field(body, "rate_limits_available") == false) {
    answer.check.result = CheckResult::unavailable;
    answer.check.error.clear();
  } else if (limits.is_object()) {
    answer.check.result = CheckResult::answered;
    answer.check.error.clear();
    answer.usage = {.five_hour = parse_window(field(limits, "five_hour"), now),
                    .seven_day = parse_window(field(limits, "seven_day"), now)};
    answer.check.figures = field(field(limits, "five_hour"), "utilization").dump() + " " +
                           field(field(limits, "seven_day"), "utilization").dump();
  } else {
    answer.check.error = "the client could not fetch the figures";
  }
}

}  // namespace

UsageAnswer parse_usage_answer(std::string_view output, std::string_view error_output,
                               WallTime now) {
  const std::string complaint = text::fit(text::one_line(error_output), 200);
  UsageAnswer answer{
      .check = {.result = CheckResult::failed,
                .finished_at = now,
                .error = complaint.empty() ? "the client gave no answer" : complaint}};
  for (const std::string& line : text::split(output, '\n')) {
    const json event = parse_json(line);
    const json& body = field(field(event, "response"), "response");
    if (body.contains("account")) {
      answer.check.login = describe_login(body.at("account"));
    } else if (body.contains("rate_limits")) {
      read_usage(body, now, answer);
    }
  }
  return answer;
}

}  // namespace cmdq::agents::claude
