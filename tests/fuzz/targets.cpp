#include "tests/fuzz/targets.hpp"

#include "api/operations.hpp"
#include "api/plans.hpp"
#include "api/plugin_messages.hpp"
#include "broker/listener.hpp"
#include "core/agents/codex/verdict.hpp"
#include "core/agents/inquiry.hpp"
#include "core/agents/report.hpp"
#include "core/attachments/markers.hpp"
#include "core/audit/failures.hpp"
#include "core/audit/weakening.hpp"
#include "core/config/config.hpp"
#include "core/config/edit.hpp"
#include "core/git/diff.hpp"
#include "core/git/diff_styles.hpp"
#include "core/language/refusal.hpp"
#include "core/os/socket.hpp"
#include "core/os/temporary_directory.hpp"
#include "core/os/variable_list.hpp"
#include "core/outbox/order.hpp"
#include "core/text/address.hpp"
#include "core/text/base64.hpp"
#include "core/text/json.hpp"
#include "core/text/nesting.hpp"
#include "core/text/recurrence.hpp"
#include "core/text/sieve.hpp"
#include "core/text/text.hpp"
#include "core/text/time_patterns.hpp"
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
    const auto rows = git::rows_of(file);
    for (std::size_t index = 0; index < rows.size(); ++index) {
      git::pieces_of(rows, index, "a.cpp");
    }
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

// A file before and after a change, with a form feed between the two.
void changed_tests(const std::string& input) {
  static const audit::Conventions conventions;
  const std::size_t border = std::min(input.find('\f'), input.size());
  audit::Change change{
      .read_unchanged = [](const std::string& /*name*/) { return audit::Content(); }};
  for (const char* name :
       {"a.test.js", "test_a.py", "a_test.go", "src/a.rs", "ATest.java", "a_spec.rb", "a_test.cpp",
        "test.sh", "package.json", "Makefile", "justfile", "pytest.ini"}) {
    change.files.push_back(
        {name, input.substr(0, border), input.substr(std::min(border + 1, input.size()))});
    change.names.emplace_back(name);
  }
  audit::weakenings_in(
      audit::Review(change, {"npm test && make test && just test && sh test.sh"}, conventions));
}

void check_command(const std::string& input) {
  static const audit::Conventions conventions;
  const audit::Change change{
      .read_unchanged = [](const std::string& /*name*/) { return audit::Content(); }};
  audit::weakenings_in(audit::Review(change, {input}, conventions));
}

void check_output(const std::string& input) {
  audit::telling_line(input, 200);
  require(audit::has_no_other_failure(input, input), "an output tells of nothing that it lacks");
}

void client_answer(const std::string& input) {
  agents::read_answer(input);
  for (const Agent agent : {Agent::claude, Agent::codex}) {
    agents::has_heard_enough(agent, input);
    agents::judge_version(agent,
                          agents::read_report(agent, {.output = input, .code = 0}, now).version);
  }
}

void odd_json(const std::string& input) {
  text::excess_nesting_in_json(input);
  text::excess_nesting_in_toml(input);
  const std::string mended = text::mended_json(input);
  require(!api::Json::accept(input) || api::Json::accept(mended), "what was JSON stays so");
}

void api_request(const std::string& input) {
  const api::Json body = api::Json::parse(input, nullptr, false);
  std::size_t refused = 0;
  for (const api::Operation& operation : api::all_operations()) {
    try {
      api::Request request(body);
      operation.call(nullptr, request, api::JsonWriter("cmdq"));
    } catch (const BadInput&) {
      ++refused;
    }
  }
  require(refused > 0, "no request fits every operation");
}

void stored_message(const std::string& input) {
  const Message decoded = Message::decode(input);
  require(Message::decode(decoded.encoded()) == decoded, "a message comes back");
}

void small_forms(const std::string& input) {
  text::parse_address(input);
  text::parse_rfc3339(input);
  text::parse_span(input);
  text::from_base64(input);
  const os::Environment variables = os::from_variable_list(input);
  require(os::from_variable_list(os::to_variable_list(variables)) == variables,
          "variables come back");
}

// The words, a line break, and the text.
void sieve(const std::string& input) {
  const std::size_t border = std::min(input.find('\n'), input.size());
  const std::string words = text::folded(text::one_line(input.substr(0, border)));
  const std::string said = input.substr(border);
  if (text::is_utf8(input) && text::contains(text::folded(text::one_line(said)), words)) {
    require(text::Sieve(words).find(api::Json(said).dump()) != std::string::npos,
            "no match is sieved out");
  }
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
      {"changed_tests",
       changed_tests,
       {"it('adds', () => { expect(add(1, 2)).toBe(3); });\fit.skip('adds', () => { /* none */ });",
        "def test_a():\n    assert f('''x''') == 1\n\f@pytest.mark.skip\ndef test_a():\n    pass\n",
        "#[cfg(test)]\nmod tests { #[test] fn a() { assert_eq!(r#\"a\"#, 'b'); } }\fTEST(A, B) { "
        "EXPECT_EQ(R\"x(1)x\", 2); }",
        "{\"scripts\": {\"test\": \"jest\"}}\ftest: all\n\t$(RUN) go test ./... || true\n"}},
      {"check_command",
       check_command,
       {"cd 'a b' && FOO=1 npm run test -- -t \"x\" | tee log; make -C sub check $(x)"}},
      {"check_output",
       check_output,
       {"\x1b[31mnot ok 3 - adds up (12 ms)\nFAILED tests/a.py::b - x\na.c:1:2: error: y\n"}},
      {"client_answer",
       client_answer,
       {R"({"outcome":"question","reply":"Which?","summary":"s"})",
        "2.1.358 (Claude "
        "Code)\n{\"response\":{\"response\":{\"account\":{\"subscriptionType\":\"Claude "
        "Max\"}}}}\n",
        "codex-cli 0.177.3\n{\"id\":2,\"result\":{\"account\":{\"type\":\"chatgpt\"}}}\n"}},
      {"odd_json",
       odd_json,
       {R"({"a":["\ud83d",1e999,123456789012345678901234567890,{"b":"\""}]})",
        "[a.b]\nc = [[1], {d = '''x'''}]\n"}},
      {"api_request",
       api_request,
       {R"({"id":1,"prompt":"x","after":["2"],"comments":[{"place":"a:1","text":"b"}],"links":["https://a"]})"}},
      {"stored_message",
       stored_message,
       {message("seed", "after {} and {}", "#1", counted(2, "task")).encoded(),
        "\0364:text1:a1:b"}},
      {"small_forms",
       small_forms,
       {"https://Desk.example:443/a?b", "2027-03-01T09:00:00.5+09:00", "1h30m",
        "aGk=", "A=1\0B=2\0"s}},
      {"sieve",
       sieve,
       {"rate limit\nWhy does the API's RATE\tLimit hit at noon?",
        "한글\nA long enough line of 한글 text", "file\nThe ﬁle is long enough for a block",
        "\b\na\bc"}},
      {"past_time", past_time, {"22:00", "yesterday 18:00", "12h", "2d ago", "2026/12/01 9:00"}},
      {"daily_time", daily_time, {"09:00", "9:30 pm"}},
      {"markers", markers, {"See [attach] and [attach:1-2], not \\[attach]", "[첨부:2,1] 보기"}},
      {"reset_text",
       reset_text,
       {"You've hit your usage limit. Upgrade to Pro or try again at 3:45 PM.",
        "You've hit your usage limit for GPT-5. Try again at Jan 21st, 2027 9:05 AM.",
        "You've hit your usage limit. Try again at Jan 21st, 227 9:05 AM.",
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
