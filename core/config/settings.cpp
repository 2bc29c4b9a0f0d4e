#include "core/config/settings.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "core/audit/conventions.hpp"
#include "core/language/refusal.hpp"
#include "core/text/address.hpp"
#include "core/text/text.hpp"
#include "core/text/typed_time.hpp"

namespace cmdq::config {
namespace {

Setting flag(std::string_view key, bool Settings::* member, std::string_view help,
             bool default_value = false) {
  return {.key = key, .member = member, .default_value = default_value, .help = help};
}

Setting list(std::string_view key, List Settings::* member, std::string_view help,
             void (*check_form)(const List&) = nullptr) {
  return {.key = key,
          .member = member,
          .default_value = List{},
          .help = help,
          .check_form = check_form};
}

// All of the choices, unless the user picks some.
Setting selection(std::string_view key, List Settings::* member, std::string_view help,
                  std::vector<std::string_view> choices) {
  return {.key = key,
          .member = member,
          .default_value = List(choices.begin(), choices.end()),
          .help = help,
          .choices = std::move(choices)};
}

Setting text_setting(std::string_view key, std::string Settings::* member,
                     std::string default_value, std::string_view help,
                     std::vector<std::string_view> choices = {}) {
  return {.key = key,
          .member = member,
          .default_value = std::move(default_value),
          .help = help,
          .choices = std::move(choices)};
}

Setting number(std::string_view key, std::int64_t Settings::* member, std::int64_t default_value,
               std::pair<std::int64_t, std::int64_t> range, std::string_view help) {
  return {.key = key,
          .member = member,
          .default_value = default_value,
          .help = help,
          .min = range.first,
          .max = range.second};
}

void check_address(const List& items) {
  for (const std::string& item : items) {
    if (!text::is_blank(item) && !text::parse_address(item)) {
      throw BadInput(
          message("bad_address", "\"{}\" is not an address such as https://example.org.", item));
    }
  }
}

Setting address(std::string_view key, std::string Settings::* member, std::string_view help) {
  return {.key = key,
          .member = member,
          .default_value = std::string(),
          .help = help,
          .check_form = check_address};
}

std::vector<Setting> declare_settings() {
  constexpr std::int64_t year_secs = 31'536'000;
  std::vector settings{
      text_setting("claude.executable", &Settings::claude_executable, "",
                   "The client to run. Empty: `claude` on the task's PATH, then in ~/.local/bin."),
      list("claude.extra_paths", &Settings::claude_extra_paths,
           "Directories put first on every run's PATH."),
      flag("claude.api_billing", &Settings::claude_api_billing,
           "Let API keys reach runs, which are then billed by the token."),
      flag("claude.bypass_consent", &Settings::claude_bypass_consent,
           "Your consent to runs in bypassPermissions mode, where nothing is checked."),
      text_setting("codex.executable", &Settings::codex_executable, "",
                   "The client to run. Empty: `codex` on the task's PATH, then in ~/.local/bin."),
      flag("codex.api_billing", &Settings::codex_api_billing,
           "Let API keys reach Codex runs, which are then billed by the token."),
      flag("codex.bypass_consent", &Settings::codex_bypass_consent,
           "Your consent to Codex runs with danger-full-access, where nothing is checked."),
      number("queue.max_auto_runs", &Settings::max_auto_runs, 3, {1, 20},
             "How many paths run side by side."),
      number("queue.max_runs_per_path", &Settings::max_runs_per_path, 2, {1, 20},
             "How many runs `cmdq run` may bring one path to."),
      text_setting("run.permission_mode", &Settings::permission_mode, "acceptEdits",
                   "Claude's permission mode, for tasks that name none.",
                   {"acceptEdits", "auto", bypass_mode, "default", "dontAsk", "manual", "plan"}),
      list("run.allow", &Settings::allow,
           "Permission rules granted to every run, such as Bash(npm test:*)."),
      flag("run.sandbox", &Settings::sandbox,
           "Run commands in Claude's sandbox, where most need no rule."),
      text_setting("run.codex_sandbox", &Settings::codex_sandbox, "workspace-write",
                   "Codex's sandbox, for tasks that name none.",
                   {"read-only", "workspace-write", codex_bypass_mode}),
      list("run.pass_env", &Settings::pass_env,
           "Further variables that runs get from the shell that added the task."),
      text_setting("run.env_command", &Settings::env_command, "",
                   "A command that wraps runs, set-ups and checks, such as direnv exec ."),
      number("run.max_attempts", &Settings::max_attempts, 5, {1, 100},
             "How many crashes and passing errors make a task fail."),
      number("run.startup_timeout_secs", &Settings::startup_timeout_secs, 120, {1, year_secs},
             "A client that prints nothing at all for this long is ended and tried again."),
      number("run.silence_timeout_secs", &Settings::silence_timeout_secs, 1800, {1, year_secs},
             "A run that prints nothing for this long fails. Ten silent minutes are normal."),
      number("run.max_duration_secs", &Settings::max_duration_secs, 21600, {1, year_secs},
             "A run that lasts longer than this fails."),
      number("run.max_repeats", &Settings::max_repeats, 20, {0, 10000},
             "How many calls in a row that bring nothing new make a loop. 0: any number."),
      number("run.max_time_secs", &Settings::max_time_secs, 0, {0, year_secs},
             "How long a task may work in all its runs before it needs you. 0: no cap."),
      number("run.max_quota_percent", &Settings::max_quota_percent, 0, {0, 1000},
             "How much of a 5-hour window a task may use before it needs you. 0: no cap."),
      text_setting("run.check", &Settings::check, "",
                   "A shell command that must succeed before a task is Done, such as npm test."),
      number("run.check_rounds", &Settings::check_rounds, 3, {0, 100},
             "How often a failed check, or a landing that needs a repair, goes back to the agent."),
      number("run.check_timeout_secs", &Settings::check_timeout_secs, 1800, {1, year_secs},
             "The longest that a check or a worktree's set-up may take."),
      flag("run.audit", &Settings::audit,
           "Run the check in a scratch copy too, when a task has changed tests or what it runs.",
           true),
      list("run.test_conventions", &Settings::test_conventions,
           "More rows for the table by which tests are known, such as test_file: *.t",
           [](const List& rows) { const audit::Conventions readable(rows); }),
      text_setting("run.worktree_setup", &Settings::worktree_setup, "",
                   "A shell command that prepares a task's new worktree, such as npm ci."),
      flag("run.keep_awake", &Settings::keep_awake,
           "Keep the machine awake while tasks run, or await a reset within six hours.", true),
      text_setting("merge.style", &Settings::merge_style, "merge",
                   "How work lands: with a merge commit, squashed into one commit, or rebased.",
                   {"merge", "squash", "rebase"}),
      flag("budget.auto", &Settings::learns_budget,
           "Learn from your own use how much of each window to keep for you.", true),
      number("budget.reserve_percent", &Settings::reserve_percent, 0, {0, 100},
             "The share of each 5-hour window that is kept for you."),
      number("budget.weekly_reserve_percent", &Settings::weekly_reserve_percent, 0, {0, 100},
             "The share of the week that is kept for you."),
      number("budget.yield_percent", &Settings::yield_percent, 0, {0, 100},
             "A larger 5-hour reserve, for 30 minutes after each prompt of your own."),
      text_setting(back_at_key, &Settings::back_at, "",
                   "When you are back each day, such as 09:00. The digest is sent then."),
      number("budget.back_at_percent", &Settings::back_at_percent, 20, {0, 100},
             "How much the queue may use of the 5-hour window that spans budget.back_at."),
      number("limits.resume_buffer_secs", &Settings::resume_buffer_secs, 5, {0, 3600},
             "How long after a reset to continue."),
      text_setting(
          "limits.continuation_prompt", &Settings::continuation_prompt,
          "Continue the task from where you stopped. Do not redo work that is already finished.",
          "What a session is told when its task continues."),
      flag("limits.allow_overage", &Settings::allow_overage,
           "Keep working on paid overage once the plan's limit is reached."),
      flag("limits.resume_my_sessions", &Settings::resume_my_sessions,
           "After a limit, also continue Claude sessions that cmdq did not open."),
      number("usage.check_secs", &Settings::usage_check_secs, 60, {30, 3600},
             "How old usage figures may be before `status` has the client asked for new ones."),
      flag("notify.desktop", &Settings::notify_desktop,
           "Send notifications to notify-send or osascript.", true),
      text_setting("notify.command", &Settings::notify_command, "",
                   "A shell command that gets each notification as JSON on standard input."),
      address(
          "notify.ntfy_url", &Settings::ntfy_url,
          "An ntfy topic that gets each notification, such as https://ntfy.sh/a-long-secret-name."),
      flag("notify.ntfy_text", &Settings::ntfy_text,
           "Also send ntfy the words of prompts and replies."),
      selection("notify.events", &Settings::notify_events, "The kinds of notification to send.",
                {"done", "failed", "interrupted", "needs_input", "limit", "hold", "conflict",
                 "resumed", "digest"}),
      number("notify.input_wait_secs", &Settings::input_wait_secs, 8, {0, 86400},
             "How long a terminal waits for you before it notifies; 0 for never."),
      number("logs.compress_after_days", &Settings::compress_after_days, 30, {0, 36500},
             "The age at which a run's log is compressed; 0 for never."),
      number("logs.delete_after_days", &Settings::delete_after_days, 90, {0, 36500},
             "The age at which a run's log is deleted; 0 for never."),
      number("attachments.max_file_mb", &Settings::max_file_mb, 20, {1, 100},
             "The largest image or attached file, in MiB."),
      text_setting(
          mode_key, &Settings::mode, "auto",
          "How interactive sessions are checked. auto reviews them while the screen is open.",
          {"auto", "review", "step", "quiz", "vibe"}),
      number("inbox.wait_secs", &Settings::inbox_wait_secs, 120, {0, 86400},
             "How long a queued run waits for your permission while the screen is open."),
      flag("ui.welcomed", &Settings::welcomed, "Skip the questions asked on first use."),
      text_setting("ui.language", &Settings::language, "auto",
                   "Of the screen and notifications. auto follows the system.",
                   {"auto", "en", "ko"}),
      text_setting("ui.theme", &Settings::theme, "dark", "The screen's colours.",
                   {"dark", "light"}),
      flag("web.enabled", &Settings::web_enabled,
           "Start the web server whenever the broker starts."),
      number("web.port", &Settings::web_port, 7717, {0, 65535},
             "The web server's port on this machine. 0: any that is free."),
      address("web.public_url", &Settings::web_public_url,
              "The address at which your phone reaches the page, as through tailscale serve."),
      flag("update.check", &Settings::update_check,
           "Let the screen look for a newer release every six hours."),
  };
  for (const Shortcut& shortcut : shortcuts) {
    settings.push_back({.key = shortcut.setting,
                        .member = shortcut.action,
                        .default_value = std::string(shortcut.default_key),
                        .help = shortcut.help});
  }
  return settings;
}

template <class AnySettings, class Type>
auto& field_of(AnySettings& settings, Type Settings::* member) {
  return settings.*member;
}

template <class AnySettings>
auto& field_of(AnySettings& settings, Action action) {
  return settings.keys.at(static_cast<std::size_t>(action));
}

std::optional<Value> parse_flag(const std::string& word) {
  if (word == "true" || word == "yes" || word == "on" || word == "1") {
    return true;
  }
  if (word == "false" || word == "no" || word == "off" || word == "0") {
    return false;
  }
  return std::nullopt;
}

// Items are separate words, or are divided by commas outside a rule's parentheses.
List parse_list(const List& words) {
  List items;
  for (const std::string& word : words) {
    items.emplace_back();
    int depth = 0;
    for (const char c : word) {
      depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
      if (c == ',' && depth == 0) {
        items.emplace_back();
      } else {
        items.back() += c;
      }
    }
  }
  for (std::string& item : items) {
    item = std::string(text::trim(item));
  }
  std::erase(items, "");
  return items;
}

std::optional<Value> parse_word(const Setting& setting, const std::string& word) {
  const std::string_view trimmed = text::trim(word);
  if (std::holds_alternative<bool>(setting.default_value)) {
    return parse_flag(text::lower(trimmed));
  }
  if (std::holds_alternative<std::int64_t>(setting.default_value)) {
    const bool has_unit = setting.key.ends_with("_percent") && trimmed.ends_with('%');
    return text::parse_number<std::int64_t>(
        text::trim(trimmed.substr(0, trimmed.size() - (has_unit ? 1 : 0))));
  }
  for (const std::string_view choice : setting.choices) {
    if (text::same_ignoring_case(choice, trimmed)) {
      return std::string(choice);
    }
  }
  if (setting.key == back_at_key) {
    return trimmed.empty() ? "" : text::parse_daily_time(trimmed);
  }
  const bool may_be_blank = std::get<std::string>(setting.default_value).empty();
  if (setting.choices.empty() && (may_be_blank || !text::is_blank(word))) {
    return word;
  }
  return std::nullopt;
}

}  // namespace

Value Setting::get(const Settings& settings) const {
  return std::visit([&](auto field) { return Value(field_of(settings, field)); }, member);
}

void Setting::set(Settings& settings, const Value& value) const {
  std::visit(
      [&](auto which) {
        auto& field = field_of(settings, which);
        field = std::get<std::remove_reference_t<decltype(field)>>(value);
      },
      member);
}

Value Setting::parse(const List& words) const {
  if (const auto* action = std::get_if<Action>(&member)) {
    return parse_key(*action, text::join(words, " "));
  }
  if (std::holds_alternative<List>(default_value)) {
    return checked_items(parse_list(words));
  }
  if (auto value = words.size() == 1 ? parse_word(*this, words.front()) : std::nullopt) {
    if (check_form != nullptr) {
      check_form(words);
    }
    return std::move(*value);
  }
  throw BadInput(message("bad_value", "{} must be {}, not \"{}\"", key, expected(),
                         text::join(words, "\" \"")));
}

List Setting::checked_items(List items) const {
  if (check_form != nullptr) {
    check_form(items);
  }
  if (choices.empty()) {
    return items;
  }
  for (std::string& item : items) {
    item = text::lower(text::trim(item));
    if (std::ranges::count(choices, item) == 0) {
      throw BadInput(
          message("bad_item", "{} may hold {}, not \"{}\"", key, text::join(choices, ", "), item));
    }
  }
  return items;
}

Message Setting::expected() const {
  if (std::holds_alternative<bool>(default_value)) {
    return message("a_boolean", "true or false");
  }
  if (std::holds_alternative<std::int64_t>(default_value)) {
    return message("a_number", "a whole number from {} to {}", min, max);
  }
  if (std::holds_alternative<List>(default_value)) {
    return message("a_list", "a list");
  }
  return choices.empty() ? message("a_text", "one piece of text")
                         : message("one_of", "one of {}", text::join(choices, ", "));
}

std::span<const Setting> all_settings() {
  static const std::vector<Setting> settings = declare_settings();
  return settings;
}

std::string_view group_of(const Setting& setting) {
  // The first whose part is in the key.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 19> groups{
      {{"keys.", "Keys"},
       {"claude.", "Claude Code"},
       {"codex.", "Codex"},
       {"queue.", "The queue"},
       {"run.keep_awake", "The queue"},
       {"run.check", "Checks and landing"},
       {"run.audit", "Checks and landing"},
       {"run.test", "Checks and landing"},
       {"run.worktree", "Checks and landing"},
       {"merge.", "Checks and landing"},
       {"run.max", "Time limits and caps"},
       {"_timeout_", "Time limits and caps"},
       {"run.", "What runs may do"},
       {"budget.", "Your quota"},
       {"limits.", "Your quota"},
       {"usage.", "Your quota"},
       {"notify.", "Notifications"},
       {"inbox.", "Inbox"},
       {"web.", "The web page"}}};
  const auto* found = std::ranges::find_if(
      groups, [&](const auto& group) { return text::contains(setting.key, group.first); });
  return found == groups.end() ? "Screen and storage" : found->second;
}

const Setting* find_setting(std::string_view key) {
  const auto settings = all_settings();
  const auto found = std::ranges::find(settings, text::lower(key), &Setting::key);
  return found == settings.end() ? nullptr : &*found;
}

Settings default_settings() {
  Settings settings;
  for (const Setting& setting : all_settings()) {
    setting.set(settings, setting.default_value);
  }
  return settings;
}

}  // namespace cmdq::config
