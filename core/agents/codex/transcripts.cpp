#include "core/agents/codex/transcripts.hpp"

#include <map>

#include "core/agents/records.hpp"
#include "core/agents/report.hpp"

namespace cmdq::agents::codex {
namespace {

// Events hold what was shown to the person. The records of what went to the model also have the
// client's own text in the user's name. Older threads spell the events without an item.
std::optional<Speaker> speaker_of(const Json& record) {
  const Json event = record["payload"];
  const std::string_view type = view_of(event["type"]);
  const std::string_view kind = type == "item_completed" ? view_of(event["item"]["type"]) : type;
  if (view_of(record["type"]) != "event_msg") {
    return std::nullopt;
  }
  if (kind == "UserMessage" || kind == "user_message") {
    return Speaker::user;
  }
  return kind == "AgentMessage" || kind == "agent_message" ? std::optional(Speaker::agent)
                                                           : std::nullopt;
}

// Returns whether to go on.
bool pass_on_remark(const Json& record, const Transcripts::OnRemark& on_remark) {
  const auto speaker = speaker_of(record);
  if (!speaker) {
    return true;
  }
  std::string message = text_of(record["payload"]["message"]);
  for (const Json& part : items(record["payload"]["item"]["content"])) {
    message += view_of(part["text"]);
  }
  if (speaker == Speaker::agent) {
    message = read_answer(message).reply;
  }
  return text::is_blank(message) ||
         on_remark({.speaker = *speaker, .text = message, .at = time_of(record)});
}

class CodexTranscripts : public Transcripts {
 public:
  explicit CodexTranscripts(const os::Path& directory) {
    const os::Path index = directory / "session_index.jsonl";
    if (std::error_code unreadable; !std::filesystem::is_regular_file(index, unreadable)) {
      return;
    }
    os::LineFile(index).read_forwards(max_record_bytes, [&](std::string_view line) {
      const Json entry = parse_record(parser_, line);
      names_[text_of(entry["id"])] = text_of(entry["thread_name"]);
      return true;
    });
  }

  std::optional<Outline> outline(const std::string& id, const os::Path& file,
                                 const IsWanted& is_wanted) override {
    os::LineFile lines(file);
    Outline found{.name = names_.contains(id) ? names_.at(id) : ""};
    bool is_a_subagents = false;
    lines.read_forwards(max_record_bytes, [&](std::string_view line) {
      const Json about = parse_record(parser_, line)["payload"];
      const std::string_view source = view_of(about["source"]);
      found.path = text_of(about["cwd"]);
      found.is_interactive = source == "cli" || source == "vscode";
      is_a_subagents = about["source"]["subagent"].error() == simdjson::SUCCESS;
      return found.path.empty();
    });
    if (found.path.empty() || is_a_subagents || !is_wanted(found.path)) {
      return std::nullopt;
    }
    std::size_t bytes = 0;
    lines.read_backwards(max_tail_record_bytes, [&](std::string_view line) {
      if (!found.updated_at || mentions(line, "\"token_count\"")) {
        const Json record = parse_record(parser_, line);
        const Json info = record["payload"]["info"];
        found.updated_at = found.updated_at ? found.updated_at : time_of(record);
        found.context_percent =
            share_of_window(get<double>(info["last_token_usage"]["total_tokens"]).value_or(0),
                            get<double>(info["model_context_window"]).value_or(0));
      }
      bytes += line.size();
      return !found.context_percent && bytes < max_tail_bytes;
    });
    return found;
  }

  void read(const os::Path& file, const OnRemark& on_remark) override {
    os::LineFile(file).read_forwards(max_record_bytes, [&](std::string_view line) {
      return pass_on_remark(parse_record(parser_, line), on_remark);
    });
  }

  void skim(const os::Path& file, const text::Sieve& sieve, const OnRemark& on_remark) override {
    os::LineFile(file).read_found(
        max_record_bytes, std::bind_front(&text::Sieve::find, sieve), [&](std::string_view line) {
          const Json record = parse_record(parser_, line);
          return speaker_of(record) != Speaker::user || pass_on_remark(record, on_remark);
        });
  }

  std::vector<Request> requests(const os::Path& file, WallTime since) override {
    std::vector<Request> found;
    if (!is_written_since(file, since)) {
      return found;
    }
    os::LineFile lines(file);
    bool is_headless = false;
    lines.read_forwards(max_record_bytes, [&](std::string_view line) {
      const Json about = parse_record(parser_, line)["payload"];
      is_headless =
          view_of(about["source"]) == "exec" || view_of(about["originator"]) == "codex_exec";
      return false;
    });
    lines.read_backwards(max_tail_record_bytes, [&](std::string_view line) {
      if (is_headless || !mentions(line, "\"last_token_usage\"")) {
        return !is_headless;
      }
      const Json record = parse_record(parser_, line);
      const Json last = record["payload"]["info"]["last_token_usage"];
      const Json total = record["payload"]["info"]["total_token_usage"];
      const auto at = time_of(record);
      const std::int64_t cached = count_of(last["cached_input_tokens"]);
      if (at && at >= since) {
        // It has no id, but an event that is only repeated has the same totals.
        found.push_back({std::to_string(count_of(total["input_tokens"])) + ' ' +
                             std::to_string(count_of(total["output_tokens"])),
                         *at,
                         {std::max<std::int64_t>(count_of(last["input_tokens"]) - cached, 0),
                          cached, count_of(last["output_tokens"])}});
      }
      return !at || at >= since;
    });
    return found;
  }

 private:
  simdjson::dom::parser parser_;
  std::map<std::string, std::string> names_;  // By thread id.
};

}  // namespace

std::unique_ptr<Transcripts> transcripts_in(const os::Path& directory) {
  return std::make_unique<CodexTranscripts>(directory);
}

}  // namespace cmdq::agents::codex
