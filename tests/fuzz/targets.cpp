#include "tests/fuzz/targets.hpp"

#include "api/plans.hpp"
#include "api/plugin_messages.hpp"
#include "broker/listener.hpp"
#include "core/agents/codex/verdict.hpp"
#include "core/attachments/markers.hpp"
#include "core/config/config.hpp"
#include "core/config/edit.hpp"
#include "core/git/diff.hpp"
#include "core/os/socket.hpp"
#include "core/os/temporary_directory.hpp"
#include "core/outbox/order.hpp"
#include "core/text/recurrence.hpp"
#include "core/text/text.hpp"
#include "core/text/typed_time.hpp"
#include "statusline/payload.hpp"
#include "tui/input.hpp"

namespace cmdq::fuzz {
namespace {

constexpr WallTime now{Seconds(1'800'000'000)};

void require(bool holds, const char* rule) {
  if (!holds) {
    throw std::logic_error(rule);
  }
}

void start_time(const std::string& input) {
  require(text::parse_start_time(input, now) > now - std::chrono::hours(24),
          "a start is not long past");
}

void recurrence(const std::string& input) {
  require(text::Recurrence(input).next_after(now, now) > now, "its next time is yet to come");
}

void plan(const std::string& input) {
  for (const app::PlanItem& item : api::read_plan("", input).items) {
    require(text::is_utf8(item.spec.prompt.value_or("")), "a prompt is text");
  }
}

void past_time(const std::string& input) {
  text::parse_past_time(input, now);
}

void daily_time(const std::string& input) {
  const auto [last, next] = text::occurrences_around(text::parse_daily_time(input), now);
  require(last <= now && now < next, "now is between two occurrences");
}

void markers(const std::string& input) {
  attachments::List list;
  attachments::add(list, attachments::make_memo("A memo"));
  attachments::add(list, attachments::make_link("https://example.com"));
  attachments::expand(input, list, "/copies");
  attachments::without_preface(input);
  require(
      attachments::expand(attachments::with_markers_escaped(input), list, "/copies").text == input,
      "escaped text comes back");
}

void reset_text(const std::string& input) {
  agents::codex::judge_failure({.message = input, .at = now}, false);
}

void diff(const std::string& input) {
  const std::size_t border = std::min(input.find("diff --git"), input.size());
  for (const git::FileDiff& file : git::parse_diff(input.substr(0, border), input.substr(border))) {
    git::rows_of(file);
    git::describe_change(file);
  }
}

void socket_bytes(const std::string& input) {
  static const os::TemporaryDirectory directory;
  static broker::Listener listener(directory.path() / "socket");
  {
    const os::Fd client = os::connect_to(directory.path() / "socket");
    for (const std::string& message : text::split(input, '\n')) {
      os::send_bytes(client.get(), message);
      listener.after_pass(listener.answer());
    }
  }
  while (listener.answer()) {
  }
  require(listener.fds().size() == 1, "a client that has gone is forgotten");
}

void plugin_report(const std::string& input) {
  api::parse_plugin_report(input);
}

void hook_payload(const std::string& input) {
  statusline::origin_of(statusline::parse_payload(input), now);
}

void terminal_input(const std::string& input) {
  tui::Decoder decoder;
  decoder.feed(input.substr(0, input.size() / 2));
  decoder.feed(input.substr(input.size() / 2));
  decoder.after_pause();
}

void order(const std::string& input) {
  outbox::parse_order(input);
}

void settings_edit(const std::string& input) {
  config::parse(input, "config.toml");
  const std::string changed = config::with_change(
      input, config::parse_change("run.check_rounds", {"7"}, {}), "config.toml");
  require(config::parse(changed, "config.toml").global.check_rounds == 7, "an edit takes effect");
}

}  // namespace

bool Target::accepts(const std::string& input) const {
  try {
    parse(input);
    return true;
  } catch (const std::invalid_argument&) {
    return false;
  }
}

const std::vector<Target>& targets() {
  using namespace std::string_literals;
  static const std::vector<Target> all{
      {"start_time",
       start_time,
       {"23:30", "tomorrow 7am", "fri 18:00", "+2h30m", "2027-03-01T09:00:00+09:00",
        "Mar 1 2027 9pm", "내일 오전 9시 30분"}},
      {"recurrence", recurrence, {"weekdays 02:00", "6h", "*/15 9-17 1,15 jan-jun mon"}},
      {"plan",
       plan,
       {"# 계획\r\n- [ ] One\n  more\n> 1. [x] Two\n",
        R"([{"name": "a", "prompt": "x\"]", "after": ["b"]}, {}])"}},
      {"past_time", past_time, {"22:00", "yesterday 18:00", "12h", "2d ago", "2026/12/01 9:00"}},
      {"daily_time", daily_time, {"09:00", "9:30 pm"}},
      {"markers", markers, {"See [attach] and [attach:1-2], not \\[attach]", "[첨부:2,1] 보기"}},
      {"reset_text",
       reset_text,
       {"You've hit your usage limit. Upgrade to Pro or try again at 3:45 PM.",
        "You've hit your usage limit for GPT-5. Try again at Jan 21st, 2027 9:05 AM.",
        "unexpected status 401 Unauthorized"}},
      {"diff",
       diff,
       {"1\t1\ta.txt\0diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n same\n-old\n+new\n\\ No newline\n"s,
        "-\t-\t\0old\0new\0diff --git a/old b/new\nrename from old\nnew file mode 100644\n"s}},
      {"socket", socket_bytes, {"1", "1\n1\n2"}},
      {"plugin_report",
       plugin_report,
       {R"({"status":"busy","session_id":"s","directory":"/p","transcript":"t","in_turn":true,"joined":true,"editing":2,"news":{"kind":"turn_ended","reason":"answer","began_at":5}})"}},
      {"hook_payload",
       hook_payload,
       {R"({"session_id":"s","cwd":"/p","rate_limits":{"five_hour":{"used_percentage":12.5,"resets_at":1800007200}},"cost":{"total_api_duration_ms":5}})",
        R"({"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"ls"},"prompt":"hi"})"}},
      {"terminal_input",
       terminal_input,
       {"a한\x1b[A\x1b[1;5C\x1bOP\x1b[<0;12;3M\x1b[13;2u", "\x1b[200~pasted\r\n\x1b[201~\x1b"}},
      {"order", order, {"mv 3 1", "rm 1,2-4", "clear the cache"}},
      {"settings_edit",
       settings_edit,
       {"# Mine\n[run]\ncheck_rounds = 2 # few\nallow = [\n \"Bash\",\n]\n",
        "run.sandbox = true\r\n[budget]\r\nback_at = \"9:00\"", "run = { sandbox = true }\n",
        "[project.\"/josé/あ\"]\nrun.check = \"\"\"a\\\n é\"\"\"\n"}}};
  return all;
}

}  // namespace cmdq::fuzz
