#include "core/agents/codex/stream.hpp"

#include <algorithm>

#include "core/agents/report.hpp"
#include "core/agents/stream_json.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents::codex {
namespace {

// The client never gives up on the network. Its third wait begins after 15 s.
constexpr int waits_that_stall = 3;

}  // namespace

struct Stream::Item {
  explicit Item(const Json& item)
      : type(text_of(item["type"])),
        status(text_of(item["status"])),
        text(text_of(item["text"])),
        command(text_of(item["command"])),
        has_exited(get<std::int64_t>(item["exit_code"]).has_value()) {
    for (const Json& change : items(item["changes"])) {
      files.push_back(text_of(change["path"]));
    }
  }

  std::string type;
  std::string status;
  std::string text;
  std::string command;
  bool has_exited;
  std::vector<std::string> files;
};

void Stream::read_line(std::string_view line, WallTime now) {
  simdjson::dom::parser parser;
  const Json event = parse_record(parser, line);
  const std::string type = text_of(event["type"]);
  if (const std::string id = text_of(event["thread_id"]); type == "thread.started" && !id.empty()) {
    facts_.session_id = id;
  } else if (type.starts_with("item.")) {
    take(Item(event["item"]));
  } else if (type == "error") {
    take_error(text_of(event["message"]));
  } else if (type == "turn.completed") {
    completed_ = true;
    facts_.response = last_answer_.reply;
    facts_.report = last_answer_.report;
    facts_.overage_known = true;
    facts_.activity = Activity::finished;
  } else if (type == "turn.failed") {
    failure_ = {.message = text_of(event["error"]["message"]), .at = now};
    facts_.activity = Activity::finished;
  }
}

void Stream::take(const Item& item) {
  if (item.type == "error") {
    return;  // Only a warning.
  }
  waits_for_network_ = 0;
  facts_.served = true;
  facts_.message_accepted = true;
  facts_.activity = item.type == "agent_message" ? Activity::wrapping_up : Activity::working;
  if (item.type == "agent_message") {
    last_answer_ = read_answer(item.text);
    facts_.last_words = text::first_bytes(last_answer_.reply, max_last_words_bytes);
  }
  facts_.may_have_written =
      facts_.may_have_written || (item.type != "agent_message" && item.type != "reasoning");

  const bool failed = item.status == "failed" || item.status == "declined";
  // A command that never got to exit was refused the approval to leave the sandbox.
  if (item.type == "command_execution" && failed && !item.has_exited) {
    remember({.tool = "command", .subject = item.command}, facts_.denials);
  }
  for (const std::string& file : item.files) {
    if (failed) {
      last_failed_edit_ = file;
    } else if (item.status == "completed" && facts_.edited_files.size() < max_remembered_files) {
      facts_.edited_files.insert(file);
    }
  }
}

void Stream::take_error(const std::string& message) {
  if (message.starts_with("Reconnecting... waiting for network")) {
    network_error_ = message;
    if (++waits_for_network_ >= waits_that_stall) {
      facts_.activity = Activity::stalled;
    }
  }
}

bool Stream::read_own_files() {
  if (!facts_.session_id || !rollout_.read_some(*facts_.session_id)) {
    return false;
  }
  const Rollout::Turn& turn = rollout_.turn();
  facts_.model = turn.model;
  facts_.tokens = turn.tokens;
  facts_.repeats = turn.calls.repeats();
  facts_.repeated_call = turn.calls.last_call();
  for (const Denial& denial : turn.calls.refused()) {
    remember(denial, facts_.denials);
  }
  facts_.first_usage = turn.first_usage;
  facts_.message_accepted = facts_.message_accepted || turn.has_message;
  if (turn.quota && turn.quota->is_the_accounts) {
    take_quota(*turn.quota);
  }
  return true;
}

void Stream::take_quota(const Quota& quota) {
  facts_.usage = usage_in(quota.windows);
  facts_.overage_known = true;
  const auto full = last_full_window(quota);
  facts_.obstacle = full && quota.has_credits && !failure_
                        ? std::optional(overage_obstacle(full->figures.resets_at))
                        : std::nullopt;
}

// The output shows a refused edit as it does a patch that did not apply.
void Stream::read_exit(const Exit& exit) {
  if (text::contains(exit.error_output, "file change approval is not supported")) {
    std::erase(facts_.denials, Denial{.tool = "edit"});
    remember({.tool = "edit", .subject = last_failed_edit_}, facts_.denials);
  }
}

Outcome Stream::outcome(const Exit& exit, bool api_billing) const {
  if (!facts_.session_id && !failure_) {
    return judge_failed_start(exit);
  }
  const bool has_verdict = exit.code && (failure_ || (completed_ && exit.code == 0));
  if (has_verdict || facts_.activity == Activity::stalled) {
    return outcome_as_printed(exit, api_billing);
  }
  return judge_without_result(
      Agent::codex, {.code = exit.code, .error_output = without_warnings(exit.error_output)}, true);
}

Outcome Stream::outcome_as_printed(const Exit& /*exit*/, bool api_billing) const {
  if (failure_) {
    const Rollout::Turn& turn = rollout_.turn();
    return judge_failure({.message = failure_->message,
                          .at = turn.ended_at.value_or(failure_->at),
                          .quota = turn.quota.value_or(Quota()),
                          .model = turn.model},
                         api_billing);
  }
  if (facts_.activity == Activity::stalled) {
    return outage_hold(client_error(network_error_));
  }
  if (!completed_) {
    return stopped_before_result();
  }
  if (!facts_.served) {
    return outcome::NeedsInput{message("no_answer", "the model gave no answer")};
  }
  return outcome::Done{};
}

}  // namespace cmdq::agents::codex
