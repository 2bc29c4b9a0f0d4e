#include "core/agents/claude/verdict.hpp"

#include "core/text/text.hpp"

namespace cmdq::agents::claude {
namespace {

Outcome judge_startup_failure(const Result& result, const Message& said) {
  if (result.startup_failure == "resume_target_not_found") {
    return outcome::SessionMissing{};
  }
  if (result.startup_failure == "sandbox_required_unavailable") {
    return held(
        HoldKind::setup, said,
        message(
            "install_sandbox",
            "Install bubblewrap and socat, or set run.sandbox to false; then run `cmdq probe`."));
  }
  return outcome::Failed{.reason = said, .unexplained = result.startup_failure != "bypass_root"};
}

Outcome judge_error(const Result& result, const ApiError& error, bool api_billing) {
  const Message said = client_error(result.text);
  const std::string& kind = error.error;
  const std::string& ending = result.terminal_reason;
  if (!result.startup_failure.empty()) {
    return judge_startup_failure(result, said);
  }
  if (ending.starts_with("aborted")) {
    return outcome::Interrupted{message("client_interrupted", "the client was interrupted")};
  }
  if (kind == "authentication_failed" || kind == "oauth_org_not_allowed" ||
      kind == "verification_required" || kind == "cloud_credential_error" ||
      result.api_error == "no_credential" || result.http_status == 401) {
    return login_hold(Agent::claude, said,
                      message("log_in_to_claude",
                              "Run `claude` and /login, then `cmdq probe`. If you log in with a "
                              "token, the broker may lack it, as one started from a hook inside "
                              "Claude always does: run `cmdq restart` from a shell that has it."),
                      api_billing);
  }
  if (kind == "billing_error" || kind == "account_on_hold") {
    return billing_hold(said);
  }
  if (kind == "server_error" || kind == "overloaded" || result.api_error == "connection_failed" ||
      result.http_status >= 500) {
    return outage_hold(said);
  }
  if (kind == "rate_limit" || kind == "max_output_tokens" || result.http_status == 429 ||
      result.http_status == 408) {
    return outcome::Transient{said};
  }
  if (ending == "prompt_too_long" || ending == "blocking_limit") {
    return outcome::ContextFull{};
  }
  const bool is_the_tasks_own =
      kind == "model_not_found" || ending == "max_turns" || ending == "budget_exhausted";
  return outcome::Failed{.reason = said, .unexplained = !is_the_tasks_own};
}

}  // namespace

Obstacle limit_obstacle(const ApiError& error) {
  if (error.limit_kind.ends_with("spend_cap")) {
    // The reset time beside it belongs to another window.
    return {.kind = HoldKind::billing,
            .reason = message("spend_limit", "monthly spend limit"),
            .advice = message("raise_limit", "Have the limit raised, then run `cmdq probe`.")};
  }
  Obstacle limit = account_limit(name_of_limit(LimitOf::unknown), error.resets_at);
  if (error.limit_kind == "session") {
    limit.reason = name_of_limit(LimitOf::hours);
  } else if (error.limit_kind == "weekly") {
    limit.reason = name_of_limit(LimitOf::week);
  } else if (error.limit_kind == "model" && !error.limit_model.empty()) {
    limit.reason = name_of_limit(brief(error.limit_model));
    limit.model_family = text::lower(error.limit_model.substr(0, error.limit_model.find(' ')));
  }
  return limit;
}

Outcome judge_result(const Result& result, const ApiError& error, bool api_billing) {
  if (result.api_error == "usage_limit_reached") {
    return outcome::Held{limit_obstacle(error)};
  }
  if (result.gave_up_on_report()) {
    return outcome::Done{};  // The work may well be finished. It is judged as one with no report.
  }
  if (result.is_error) {
    return judge_error(result, error, api_billing);
  }
  if (result.turns == 0) {
    return outcome::NeedsInput{
        message("never_asked", "the model was never asked{}",
                result.text.empty() ? message("and_no_answer", ", and the client gave no answer")
                                    : after_colon(brief(result.text)))};
  }
  if (!result.terminal_reason.empty() && result.terminal_reason != "completed") {
    return outcome::NeedsInput{
        message("ended_early", "it ended early ({})", brief(result.terminal_reason))};
  }
  return outcome::Done{};
}

std::vector<Message> warnings_in(const std::string& error_output) {
  std::vector<Message> warnings;
  for (const std::string& line : text::split(error_output, '\n')) {
    if (line.starts_with("Ignoring ") && text::contains(line, "trusted")) {
      warnings.push_back(message("client_warning", "{}", text::one_line(line)));
    }
  }
  return warnings;
}

}  // namespace cmdq::agents::claude
