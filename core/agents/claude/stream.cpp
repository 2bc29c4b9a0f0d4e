#include "core/agents/claude/stream.hpp"

#include <algorithm>
#include <filesystem>

#include "core/agents/claude/rules.hpp"
#include "core/agents/report.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents::claude {
namespace {

bool edits_a_file(const ToolCall& call) {
  return call.tool == "Edit" || call.tool == "Write" || call.tool == "MultiEdit" ||
         call.tool == "NotebookEdit";
}

bool only_reads(const ToolCall& call) {
  constexpr std::array<std::string_view, 8> readers{
      "Glob", "Grep", "Read", "TodoWrite", "ToolSearch", "WebFetch", "WebSearch", report_tool};
  return std::ranges::count(readers, call.tool) > 0;
}

}  // namespace

void Stream::read_line(std::string_view line, WallTime now) {
  std::visit([this](const auto& event) { this->take(event); }, parse_event(line, now));
}

Outcome Stream::outcome(const Exit& exit, bool api_billing) const {
  if (!result_ || !exit.code) {
    return judge_without_result(Agent::claude, exit, facts_.session_id.has_value());
  }
  // A good result counts only if the process then left in good order, with nothing cut off.
  if (!result_->is_error && (*exit.code != 0 || facts_.background_tasks > 0)) {
    return judge_without_result(Agent::claude, exit, true);
  }
  return outcome_as_printed(exit, api_billing);
}

Outcome Stream::outcome_as_printed(const Exit& /*exit*/, bool api_billing) const {
  if (!result_) {
    return stopped_before_result();
  }
  return judge_result(*result_, error_.value_or(ApiError()), api_billing);
}

void Stream::begin_work() {
  result_.reset();
  facts_.activity = Activity::working;
}

void Stream::take(const Init& init) {
  begin_work();
  wakeup_scheduled_ = false;
  cwd_ = init.cwd;
  asks_for_report_ = init.asks_for_report;
  last_report_.clear();
  facts_.failed_servers = init.failed_servers;
  if (!init.session_id.empty()) {
    facts_.session_id = init.session_id;
  }
  if (!init.model.empty()) {
    facts_.model = text::lower(init.model);
  }
}

void Stream::take(const ModelOutput& output) {
  if (std::ranges::count(counted_messages_, output.message_id) == 0) {
    facts_.tokens += output.tokens;
    counted_messages_.at(messages_counted_++ % counted_messages_.size()) = output.message_id;
  }
  facts_.may_have_written =
      facts_.may_have_written || !std::ranges::all_of(output.calls, only_reads);
  for (const ToolCall& call : output.calls) {
    if (calls_in_flight_.size() < max_remembered_calls && call.tool != report_tool) {
      calls_in_flight_.emplace(call.id, call);
    }
    wakeup_scheduled_ = wakeup_scheduled_ || call.tool == "ScheduleWakeup";
  }
  if (output.from_subagent) {
    return;
  }
  begin_work();
  error_.reset();
  facts_.last_words = output.text.empty() ? facts_.last_words : output.text;
  if (!output.report.empty()) {
    last_report_ = output.report;
    facts_.last_words = text::first_bytes(read_answer(output.report).reply, max_last_words_bytes);
  }
  if (facts_.obstacle && !facts_.obstacle->paid_overage) {
    facts_.obstacle.reset();
  }
  facts_.served = true;
  facts_.message_accepted = true;
  // A model that ends in prose is reminded of its report, which takes another request.
  const bool is_last_word = !asks_for_report_ || !output.report.empty();
  if (is_last_word && calls_in_flight_.empty() && facts_.background_tasks == 0 &&
      !wakeup_scheduled_) {
    facts_.activity = Activity::wrapping_up;
  }
}

void Stream::take(const ApiError& error) {
  if (error.from_subagent) {
    return;  // The main agent may well carry on.
  }
  error_ = error;
  // The client has written the message to its transcript by the time a request fails.
  facts_.message_accepted = true;
  if (error.api_error == "usage_limit_reached") {
    facts_.obstacle = limit_obstacle(error);
  }
}

void Stream::take(const ToolResults& results) {
  bool ends_the_turn = !last_report_.empty();
  for (const ToolResult& result : results.results) {
    const auto found = calls_in_flight_.extract(result.call_id);
    ends_the_turn = ends_the_turn && !found && !result.has_failed;
    if (!found) {
      continue;
    }
    const ToolCall& call = found.mapped();
    count(call, result.fingerprint);
    if (edits_a_file(call) && !result.has_failed &&
        facts_.edited_files.size() < max_remembered_files) {
      facts_.edited_files.insert((std::filesystem::path(cwd_) / call.subject).lexically_normal());
    }
  }
  if (facts_.activity == Activity::wrapping_up && !ends_the_turn) {
    facts_.activity = Activity::working;
  }
}

void Stream::count(const ToolCall& call, std::size_t result) {
  facts_.repeats = repeats_.take(call.fingerprint, result);
  facts_.repeated_call = brief(call.subject.empty() ? call.tool : call.tool + ": " + call.subject);
}

// The result lists denials too, but a run that is stopped prints no result.
void Stream::take(const PermissionDenied& denied) {
  if (const auto call = calls_in_flight_.find(denied.call_id); call != calls_in_flight_.end()) {
    deny(call->second);
    count(call->second, 0);
    calls_in_flight_.erase(call);
  }
}

void Stream::take(const RateLimit& limit) {
  facts_.overage_known = true;
  if (limit.usage.five_hour) {
    facts_.usage.five_hour = limit.usage.five_hour;
  }
  if (limit.usage.seven_day) {
    facts_.usage.seven_day = limit.usage.seven_day;
  }
  facts_.first_usage = last_seen(facts_.first_usage) ? facts_.first_usage : facts_.usage;
  if (limit.using_overage) {
    facts_.obstacle = overage_obstacle(limit.resets_at);
  } else if (facts_.obstacle && facts_.obstacle->paid_overage) {
    facts_.obstacle.reset();
  }
}

void Stream::take(const BackgroundTasks& tasks) {
  // When the last one ends the client begins another turn, so this never finishes a run.
  facts_.background_tasks = tasks.count;
  facts_.activity = Activity::working;
}

void Stream::take(const Result& result) {
  for (const ToolCall& call : result.denied) {
    deny(call);
  }
  calls_in_flight_.clear();
  result_ = result;
  facts_.tokens = result.tokens ? (tokens_in_results_ += *result.tokens) : facts_.tokens;
  facts_.overage_known = true;
  take_answer(result);
  if (result.local_command && !result.session_id.empty()) {
    facts_.session_id = result.session_id;  // /clear moves to a new session.
    facts_.message_accepted = true;
  }
  // An earlier turn's good result can be printed between a later turn's error and its result.
  const bool more_to_come =
      facts_.background_tasks > 0 || wakeup_scheduled_ || (error_ && !result.is_error);
  facts_.activity = more_to_come ? Activity::working : Activity::finished;
}

void Stream::take_answer(const Result& result) {
  facts_.report.reset();
  facts_.response.reset();
  if (!result.report.empty() || result.gave_up_on_report()) {
    Answer answer = read_answer(result.report.empty() ? last_report_ : result.report);
    facts_.report = std::move(answer.report);
    facts_.response = std::move(answer.reply);
  } else if (!result.is_error) {
    facts_.response = result.text;
  }
}

void Stream::deny(const ToolCall& call) {
  remember(make_denial(call.tool, call.subject, cwd_), facts_.denials);
}

}  // namespace cmdq::agents::claude
