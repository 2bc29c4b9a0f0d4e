#include "core/agents/codex/rollout.hpp"

#include <utility>

#include "core/agents/codex/threads.hpp"
#include "core/agents/stream_json.hpp"
#include "core/os/zstd.hpp"
#include "core/text/time_patterns.hpp"
#include "core/text/times.hpp"

namespace cmdq::agents::codex {
namespace {

// A long thread's earlier turns are of no use, and all that counts is repeated in each.
constexpr std::size_t tail_bytes = std::size_t{4} << 20U;

Quota parse_quota(const Json& limits, WallTime at) {
  const std::string id = text_of(limits["limit_id"]);
  Quota quota{.is_the_accounts = id.empty() || id == "codex",
              .has_credits = is_true(limits["credits"]["has_credits"]) &&
                             !is_true(limits["credits"]["unlimited"])};
  for (const char* name : {"primary", "secondary"}) {
    const Json window = limits[name];
    if (const auto used = get<double>(window["used_percent"]);
        used && *used >= 0 && *used <= 1000) {
      quota.windows.push_back({.minutes = get<std::int64_t>(window["window_minutes"]).value_or(0),
                               .figures = {.used_percent = *used,
                                           .resets_at = epoch_seconds(window["resets_at"]),
                                           .seen_at = at}});
    }
  }
  return quota;
}

}  // namespace

bool Rollout::read_some(const std::string& thread_id) {
  try {
    if (!file_) {
      const auto found = find_rollouts(directory_, thread_id);
      // A compressed one holds only earlier turns, and is about to be unpacked.
      if (found.empty() || os::is_zstd(found.begin()->second)) {
        return false;
      }
      file_.emplace(found.begin()->second).skip_to_last(tail_bytes);
    }
    return file_->read_some([this](std::string_view line) { read_line(line); });
  } catch (const std::runtime_error&) {
    return false;  // The output alone gives a verdict, if with a less exact reset.
  }
}

void Rollout::read_line(std::string_view line) {
  simdjson::dom::parser parser;
  const Json record = parse_record(parser, line);
  const auto written = text::parse_rfc3339(text_of(record["timestamp"]));
  // A request that fails repeats the count of the one before, which may be an earlier run's.
  const std::int64_t total =
      count_of(record["payload"]["info"]["total_token_usage"]["total_tokens"]);
  const bool is_new_count = total > 0 && std::exchange(threads_tokens_, total) != total;
  if (!written || *written < since_) {
    return;
  }
  const WallTime at = std::chrono::floor<Millis>(*written);
  const Json payload = record["payload"];
  const std::string kind = text_of(payload["type"]);
  if (const std::string model = text_of(payload["model"]);
      text_of(record["type"]) == "turn_context" && !model.empty()) {
    turn_.model = model;
  } else if (kind == "item_completed" && text_of(payload["item"]["type"]) == "UserMessage") {
    turn_.has_message = true;
  } else if (kind == "token_count") {
    turn_.quota = parse_quota(payload["rate_limits"], at);
    if (!last_seen(turn_.first_usage) && turn_.quota->is_the_accounts) {
      turn_.first_usage = usage_in(turn_.quota->windows);
    }
    if (is_new_count) {
      const Json last = payload["info"]["last_token_usage"];
      const std::int64_t cached = count_of(last["cached_input_tokens"]);
      turn_.tokens += {.input = std::max(count_of(last["input_tokens"]), cached) - cached,
                       .cached = cached,
                       .output = count_of(last["output_tokens"])};
    }
  } else if (kind == "function_call" || kind == "custom_tool_call") {
    turn_.calls.take_call(text_of(payload["call_id"]), text_of(payload["name"]),
                          text_of(payload["arguments"]) + text_of(payload["input"]));
  } else if (kind == "function_call_output" || kind == "custom_tool_call_output") {
    turn_.calls.take_result(text_of(payload["call_id"]), as_text(payload["output"]), at);
  } else if (kind == "task_complete") {
    turn_.ended_at = at;
  }
}

}  // namespace cmdq::agents::codex
