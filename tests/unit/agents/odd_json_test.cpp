#include <gmock/gmock.h>

#include "core/agents/claude/readable_log.hpp"
#include "core/agents/claude/stream.hpp"
#include "core/agents/codex/readable_log.hpp"
#include "core/agents/codex/stream.hpp"
#include "core/agents/codex/threads.hpp"
#include "core/agents/interactive/hook_call.hpp"
#include "core/agents/interactive/permit.hpp"
#include "core/agents/interactive/transcript_end.hpp"
#include "core/agents/json_fields.hpp"
#include "core/agents/transcripts.hpp"
#include "core/os/temporary_directory.hpp"
#include "core/text/json.hpp"
#include "core/text/text.hpp"
#include "statusline/payload.hpp"

namespace cmdq::agents {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;

TEST(MendedJson, ChangesOnlyWhatALibraryWouldRefuse) {
  const std::string sound =
      R"({"a": ["\ud83d\uDE00 한글 \\ud83d \" [ \u0000", -0, 1.5e+300, 1e-999, true, false, null],)"
      R"( "b": [18446744073709551615, -9223372036854775808]})";
  EXPECT_EQ(text::mended_json(sound), sound);
  EXPECT_EQ(parse_json(R"("\ud83d|\ude00|\ud83d\ud83d\ude00|\uD83D\n")"), "�|�|�😀|�\n");
  EXPECT_EQ(parse_json("[100000000000000000000, 1e999]").dump(), "[1e+20,null]");
  for (const char* cut : {R"({"a": "\ud83)", R"({"a": "\)", R"({"a": [[1)", R"({"a": -)"}) {
    EXPECT_TRUE(parse_json(cut).is_discarded()) << cut;
  }
}

// Each reader gets a record that has one odd value ahead of the fields that it wants.
class OddJson : public ::testing::TestWithParam<std::string (*)()> {
 protected:
  static std::string with_it(const std::string& record) {
    return text::replace_all(record, "ODD", "\"odd\": " + GetParam()());
  }

  os::TemporaryDirectory directory;
  os::Path file = directory.path() / "transcript.jsonl";
};

INSTANTIATE_TEST_SUITE_P(
    Values, OddJson,
    ::testing::Values(
        +[] { return std::string(R"("cut \ud83d")"); },
        +[] { return std::string(R"({"\ude00": 1})"); },
        +[] { return std::string("\"\xF0\x9F\""); },
        +[] { return std::string("[100000000000000000000, -9223372036854775809]"); },
        +[] { return "[-1e+999, " + std::string(400, '9') + "]"; },
        +[] { return std::string(100'000, '[') + R"("]")" + std::string(100'000, ']'); }));

TEST_P(OddJson, CostsClaudesStreamAndLogNothing) {
  const std::string said = with_it(
      R"({ODD, "type": "assistant", "message": {"content": [{"type": "text", "text": "hi"}]}})");
  claude::Stream stream;
  stream.read_line(said, {});
  stream.read_line(
      with_it(R"({ODD, "type": "result", "is_error": false, "num_turns": 1, "result": "ok"})"), {});
  EXPECT_EQ(stream.facts().response, "ok");
  EXPECT_TRUE(std::holds_alternative<outcome::Done>(stream.outcome({.code = 0}, false)));
  EXPECT_THAT(claude::readable_entries(said), ElementsAre(Field(&LogEntry::text, "hi")));
}

TEST_P(OddJson, CostsCodexsStreamLogAndRolloutNothing) {
  const std::string id = "01a00000-0000-7000-8000-000000000000";
  std::filesystem::create_directory(directory.path() / "sessions");
  os::write_file(directory.path() / "sessions" / ("rollout-" + id + ".jsonl"),
                 with_it(R"({"timestamp": "2026-12-25T17:00:00Z", "type": "turn_context", )"
                         R"("payload": {ODD, "cwd": "/shop", "model": "gpt"}})"
                         "\n"));
  const std::string said = with_it(
      R"({ODD, "type": "item.completed", "item": {"type": "agent_message", "text": "hi"}})");
  codex::Stream stream(directory.path(), {});
  stream.read_line(R"({"type": "thread.started", "thread_id": ")" + id + "\"}", {});
  stream.read_line(said, {});
  stream.read_line(with_it(R"({ODD, "type": "turn.completed"})"), {});
  while (stream.read_own_files()) {
  }
  EXPECT_EQ(stream.facts().response, "hi");
  EXPECT_EQ(stream.facts().model, "gpt");
  EXPECT_THAT(codex::readable_entries(said), ElementsAre(Field(&LogEntry::text, "hi")));
  EXPECT_THAT(codex::find_threads(directory.path(), id),
              ElementsAre(Field(&SavedSession::path, "/shop")));
}

TEST_P(OddJson, CostsATranscriptNothing) {
  os::write_file(
      file, with_it(R"({ODD, "type": "user", "cwd": "/shop", "message": {"content": "Fix it"}})"
                    "\n"));
  std::vector<std::string> remarks;
  transcripts_in(Agent::claude, directory.path())->read(file, [&](const Remark& remark) {
    remarks.emplace_back(remark.text);
    return true;
  });
  EXPECT_THAT(remarks, ElementsAre("Fix it"));

  os::write_file(file, with_it(R"({ODD, "type": "permission-mode", "permissionMode": "plan"})"));
  EXPECT_EQ(agents::mode_at_exit(file), "plan");
}

TEST_P(OddJson, CostsAHookNothing) {
  const std::string call =
      with_it(R"({"session_id": "s", "cwd": "/shop", "hook_event_name": "PreToolUse", )"
              R"("tool_name": "Bash", "tool_input": {ODD, "command": "make"}})");
  EXPECT_EQ(statusline::parse_payload(call).shell_command, "make");
  EXPECT_EQ(statusline::parse_payload(with_it(R"({ODD, "session_id": "s"})")).session_id, "s");
  EXPECT_EQ(agents::request_in(agents::parse_hook_call(call), {}).summary, "Bash: make");
  EXPECT_THAT(agents::answer_permission_request(call, R"x(["Bash(make)"])x"), HasSubstr("allow"));
}

}  // namespace
}  // namespace cmdq::agents
