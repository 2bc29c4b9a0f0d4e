#include "core/agents/codex/verdict.hpp"

#include <algorithm>
#include <cctype>

#include "core/text/text.hpp"
#include "core/text/time_patterns.hpp"
#include "core/text/typed_time.hpp"

namespace cmdq::agents::codex {
namespace {

constexpr std::string_view limit_opening = "you've hit your usage limit";
// The message drops the seconds.
constexpr Seconds text_precision{60};

// "6:14 pm" on the day that it was printed, or "dec 26th, 2026 1:54 am". Runs have the broker's
// time zone.
std::optional<WallTime> reset_in_text(const std::string& message, WallTime printed_at) {
  constexpr std::string_view lead = "try again at ";
  const auto at = message.rfind(lead);
  if (at == std::string::npos) {
    return std::nullopt;
  }
  std::string when = message.substr(at + lead.size());
  for (const char* ordinal : {"st,", "nd,", "rd,", "th,"}) {
    when = text::replace_all(when, ordinal, ",");
  }
  for (const char* format : {"%b %d, %Y %I:%M %p", "%I:%M %p"}) {
    if (const auto found = text::read_time(when, format)) {
      const auto day =
          found->date.ok() ? std::chrono::local_days(found->date) : text::local_day(printed_at);
      return std::chrono::floor<Millis>(text::moments_of(day + found->since_midnight).back());
    }
  }
  return std::nullopt;
}

Obstacle limit_obstacle(const std::string& message, const FailedTurn& turn) {
  const auto stated = reset_in_text(message, turn.at);
  const std::string rest = message.substr(limit_opening.size());
  const bool is_one_models = rest.starts_with(" for ");

  auto window =
      is_one_models && turn.quota.is_the_accounts ? std::nullopt : last_full_window(turn.quota);
  for (const Window& each : turn.quota.windows) {
    const auto& reset = each.figures.resets_at;
    if (stated && reset && *reset >= *stated && *reset < *stated + text_precision) {
      window = each;
    }
  }

  Obstacle limit = account_limit(name_of_limit(LimitOf::unknown),
                                 stated ? std::optional(*stated + text_precision) : std::nullopt);
  if (window && window->figures.resets_at) {
    limit.until = window->figures.resets_at;
    const Usage usage = usage_in({*window});
    if (usage.five_hour || usage.seven_day) {
      limit.reason = name_of_limit(usage.five_hour ? LimitOf::hours : LimitOf::week);
    }
  }
  if (is_one_models) {
    const std::string name = rest.substr(5, rest.find(". switch") - 5);
    limit.reason = name_of_limit(brief(name));
    // The limit's name need not be the model's.
    const std::string model = text::lower(turn.model.value_or(name));
    limit.model_family = text::contains(model, name) ? name : model;
  }
  return limit;
}

outcome::Held codex_login_hold(const Message& said, bool api_billing) {
  return login_hold(Agent::codex, said,
                    message("log_in_to_codex",
                            "Run `codex login`, then `cmdq probe`. A provider's own key must be "
                            "named in run.pass_env, and be in the shell that adds the task."),
                    api_billing);
}

}  // namespace

std::optional<Window> last_full_window(const Quota& quota) {
  std::optional<Window> last;
  for (const Window& window : quota.windows) {
    if (window.figures.used_percent >= 100 &&
        (!last || window.figures.resets_at > last->figures.resets_at)) {
      last = window;
    }
  }
  return last;
}

Outcome judge_failure(const FailedTurn& turn, bool api_billing) {
  const Message shown = client_error(turn.message);
  const std::string words = text::replace_all(text::lower(turn.message), "’", "'");
  // Only the opening is the client's. What follows may quote the server, and that the prompt.
  const auto opens_with = [&](std::initializer_list<std::string_view> openings) {
    return std::ranges::any_of(
        openings, [&](std::string_view opening) { return words.starts_with(opening); });
  };

  if (opens_with({limit_opening})) {
    return outcome::Held{limit_obstacle(words, turn)};
  }
  if (opens_with({"your workspace is out of credits", "you hit your spend cap", "quota exceeded",
                  "to use codex with your chatgpt plan", "unexpected status 402"})) {
    return billing_hold(shown);
  }
  if (opens_with({"missing environment variable"})) {
    outcome::Held missing = codex_login_hold(shown, api_billing);
    missing.alone = true;  // Other tasks may have it from their shells.
    return missing;
  }
  if (opens_with({"unexpected status 401", "unexpected status 403",
                  "your access token could not be refreshed"})) {
    return codex_login_hold(shown, api_billing);
  }
  if (opens_with({"exceeded retry limit, last status: 429", "rate limit exceeded",
                  "stream disconnected", "unexpected status 408"})) {
    return outcome::Transient{shown};
  }
  if (opens_with({"we're currently experiencing high demand", "unexpected status 5",
                  "exceeded retry limit, last status: 5", "selected model is at capacity",
                  "connection failed"})) {
    return outage_hold(shown);
  }
  if (opens_with({"codex ran out of room"})) {
    return outcome::ContextFull{};
  }
  return outcome::Failed{.reason = shown, .unexplained = true};
}

Outcome judge_failed_start(const Exit& exit) {
  const std::string cause = without_warnings(exit.error_output);
  if (text::contains(cause, "no rollout found for thread id")) {
    return outcome::SessionMissing{};
  }
  if (text::contains(cause, "already has an active writer")) {
    return outcome::SessionBusy{};
  }
  if (text::contains(cause, "Error finding codex home") ||
      text::contains(cause, "Error loading config")) {
    return held(
        HoldKind::setup, client_error(cause),
        message("fix_codex_home", "Put the account's CODEX_HOME right, then run `cmdq probe`."));
  }
  return judge_without_result(Agent::codex, {.code = exit.code, .error_output = cause}, false);
}

std::string without_warnings(std::string_view error_output) {
  std::vector<std::string> lines = text::split(error_output, '\n');
  std::erase_if(lines, [](const std::string& line) {
    // Its own log lines begin with a date, which may be coloured.
    return line.empty() || line.starts_with("WARNING") || line.starts_with("- ") ||
           line.front() == '\x1b' || std::isdigit(static_cast<unsigned char>(line.front())) != 0;
  });
  return text::join(lines, "\n");
}

}  // namespace cmdq::agents::codex
