#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/config/shortcuts.hpp"
#include "core/language/message.hpp"

namespace cmdq::config {

using List = std::vector<std::string>;
using Value = std::variant<bool, std::int64_t, std::string, List>;

// The values in force. settings.cpp declares each one's key, default, range and help.
struct Settings {
  std::string claude_executable;
  List claude_extra_paths;
  bool claude_api_billing{};
  bool claude_bypass_consent{};
  std::string codex_executable;
  bool codex_api_billing{};
  bool codex_bypass_consent{};
  std::int64_t max_auto_runs{};
  std::int64_t max_runs_per_path{};
  std::string permission_mode;
  List allow;
  bool sandbox{};
  std::string codex_sandbox;
  List pass_env;
  std::string env_command;
  std::int64_t max_attempts{};
  std::int64_t startup_timeout_secs{};
  std::int64_t silence_timeout_secs{};
  std::int64_t max_duration_secs{};
  std::int64_t max_repeats{};
  std::int64_t max_time_secs{};
  std::int64_t max_quota_percent{};
  std::string check;
  std::int64_t check_rounds{};
  std::int64_t check_timeout_secs{};
  bool audit{};
  List test_conventions;
  std::string worktree_setup;
  bool keep_awake{};
  std::string merge_style;
  std::int64_t resume_buffer_secs{};
  std::string continuation_prompt;
  bool allow_overage{};
  bool resume_my_sessions{};
  std::int64_t usage_check_secs{};
  bool notify_desktop{};
  std::string notify_command;
  std::string ntfy_url;
  bool ntfy_text{};
  List notify_events;
  std::int64_t input_wait_secs{};
  std::int64_t compress_after_days{};
  std::int64_t delete_after_days{};
  std::int64_t max_file_mb{};
  std::string mode;
  std::int64_t inbox_wait_secs{};
  bool learns_budget{};
  std::int64_t reserve_percent{};
  std::int64_t weekly_reserve_percent{};
  std::int64_t yield_percent{};
  std::string back_at;
  std::int64_t back_at_percent{};
  bool welcomed{};
  std::string language;
  std::string theme;
  bool update_check{};
  bool web_enabled{};
  std::int64_t web_port{};
  std::string web_public_url;
  Keys keys;
};

constexpr std::string_view mode_key = "inbox.mode";
constexpr std::string_view back_at_key = "budget.back_at";
constexpr std::string_view bypass_mode = "bypassPermissions";
constexpr std::string_view codex_bypass_mode = "danger-full-access";

struct Setting {
  std::string_view key;
  std::variant<bool Settings::*, std::int64_t Settings::*, std::string Settings::*,
               List Settings::*, Action>
      member;
  Value default_value;
  std::string_view help;
  std::int64_t min = 0;
  std::int64_t max = 0;
  std::vector<std::string_view> choices;
  void (*check_form)(const List& items) = nullptr;  // It throws std::invalid_argument.

  bool is_per_project() const {
    return key.starts_with("run.") || key.starts_with("merge.") || key == mode_key;
  }
  // Turning it on costs money or gives up a safeguard. Passing a provider's key is consent to its
  // bill.
  bool is_grave() const {
    return key == "run.pass_env" || key.ends_with("_billing") || key.ends_with("_consent") ||
           key.ends_with("_overage");
  }
  Value get(const Settings& settings) const;
  void set(Settings& settings, const Value& value) const;

  // Reads a value as a person types it. Throws std::invalid_argument, saying what is expected.
  // A number's range is left to the caller, since a file is clamped and a command is refused.
  Value parse(const List& words) const;
  List checked_items(List items) const;
  // "1 to 20", "true or false".
  Message expected() const;
};

std::span<const Setting> all_settings();
// The heading under which a front end lists it, in English.
std::string_view group_of(const Setting& setting);
// Ignores letter case. Null for an unknown key.
const Setting* find_setting(std::string_view key);
Settings default_settings();

}  // namespace cmdq::config
