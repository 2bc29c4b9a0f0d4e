#include "core/agents/claude/transcripts.hpp"

#include <algorithm>
#include <array>

#include "core/agents/claude/rules.hpp"
#include "core/agents/records.hpp"
#include "core/agents/report.hpp"

namespace cmdq::agents::claude {
namespace {

// The client restates a session's titles, between a last-prompt and a mode record, often enough to
// keep them this near the end.
constexpr std::size_t title_tail_bytes = std::size_t{64} << 10U;

// No record has it. These are what the client's own /context and status line measure against.
double window_of(const std::string& model, double tokens) {
  constexpr std::array older{"claude-3", "-4-0", "-4-1", "-4-2", "-4-5", "-4-6"};
  const auto is_in_name = [&](const char* part) { return text::contains(model, part); };
  const double usual = std::ranges::any_of(older, is_in_name) ? 200'000 : 400'000;
  return is_in_name("[1m]") || !is_in_name("claude") || tokens > usual ? 1'000'000 : usual;
}

bool is_from_a_terminal(const Json& record) {
  const std::string_view entrypoint = view_of(record["entrypoint"]);
  return view_of(record["promptSource"]) == "typed" ||
         (!entrypoint.empty() && !entrypoint.starts_with("sdk"));
}

// As opposed to a subagent's, or an error in the model's voice.
bool is_a_real_reply(const Json& record) {
  return view_of(record["type"]) == "assistant" && !is_true(record["isSidechain"]) &&
         !is_true(record["isApiErrorMessage"]) &&
         view_of(record["message"]["model"]) != "<synthetic>";
}

std::optional<double> context_used(const Json& reply) {
  double tokens = 0;
  for (const char* kind :
       {"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"}) {
    tokens += get<double>(reply["message"]["usage"][kind]).value_or(0);
  }
  const std::string requested = text_of(reply["requestedModel"]);
  return share_of_window(
      tokens,
      window_of(requested.ends_with("[1m]") ? requested : text_of(reply["message"]["model"]),
                tokens));
}

// Gathers an outline from the last record backwards.
struct Tail {
  Outline& outline;
  bool knows_context = false;
  bool has_custom_title = false;
  bool has_seen_mode = false;
  bool has_seen_restatement = false;
  std::size_t bytes = 0;

  bool could_learn_from(std::string_view line) const {
    // A title's record begins with its type or its text.
    const bool may_be_a_title = !line.starts_with(R"({"parentUuid")") &&
                                line.substr(0, 32).find("itle") != std::string_view::npos;
    return !outline.updated_at || may_be_a_title ||
           (!knows_context &&
            (mentions(line, "\"usage\"") || mentions(line, "\"compact_boundary\"")));
  }

  void learn(const Json& record) {
    const std::string_view type = view_of(record["type"]);
    outline.updated_at = outline.updated_at ? outline.updated_at : time_of(record);
    outline.is_interactive = outline.is_interactive || is_from_a_terminal(record);
    if (type == "custom-title" && !std::exchange(has_custom_title, true)) {
      outline.name = text_of(record["customTitle"]);
    } else if (type == "ai-title" && outline.name.empty()) {
      outline.name = text_of(record["aiTitle"]);
    } else if (!knows_context && is_a_real_reply(record)) {
      outline.context_percent = context_used(record);
      knows_context = true;
    } else if (view_of(record["subtype"]) == "compact_boundary") {
      knows_context = true;  // No figure from before it applies.
    }
  }

  void pass(std::string_view line) {
    has_seen_restatement =
        has_seen_restatement || (has_seen_mode && line.starts_with(R"({"type":"last-prompt")"));
    has_seen_mode =
        line.starts_with(R"({"type":"mode")") || (has_seen_mode && line.starts_with(R"({"type":)"));
    // One long line must not use up the whole allowance.
    bytes += std::min(line.size(), title_tail_bytes / 2);
  }

  bool wants_more() const {
    const bool knows_title = has_custom_title || has_seen_restatement || bytes >= title_tail_bytes;
    return knows_context ? !knows_title : bytes < max_tail_bytes;
  }
};

std::string_view inside(std::string_view message, const std::string& tag) {
  const auto start = message.find('<' + tag + '>');
  if (start == std::string_view::npos) {
    return {};
  }
  message.remove_prefix(start + tag.size() + 2);
  return message.substr(0, message.find("</" + tag + '>'));
}

// Empty for a tool's result.
std::string message_in(const Json& content) {
  std::vector<std::string_view> parts;
  if (const auto plain = get<std::string_view>(content)) {
    parts.push_back(*plain);
  }
  bool has_image = false;
  for (const Json& block : items(content)) {
    const std::string_view type = view_of(block["type"]);
    const std::string_view part = view_of(block["text"]);
    if (type == "tool_result") {
      return "";
    }
    has_image = has_image || type == "image";
    if (type == "text" && !part.starts_with("<system-reminder>") && !part.starts_with("<ide_")) {
      parts.push_back(part);
    }
  }
  return parts.empty() && has_image ? "(an image)" : text::join(parts, "\n\n");
}

bool is_clients_own(const Json& record) {
  const std::string_view origin = view_of(record["origin"]["kind"]);
  return is_true(record["isMeta"]) || is_true(record["isCompactSummary"]) ||
         is_true(record["isSidechain"]) || origin == "task-notification" ||
         origin == "auto-continuation";
}

// What a record has in the user's name. A line typed in mid-turn is stored as an attachment.
std::string user_message_in(const Json& record) {
  const Json attachment = record["attachment"];
  if (view_of(attachment["type"]) == "queued_command") {
    return is_clients_own(record) || is_clients_own(attachment) ? ""
                                                                : message_in(attachment["prompt"]);
  }

  return view_of(record["type"]) == "user" && !is_clients_own(record)
             ? message_in(record["message"]["content"])
             : "";
}

// Turns records into remarks. A slash command is one only if it went to the model, and not if the
// client answered it, so it is held back until the next record shows which.
class Dialogue {
 public:
  explicit Dialogue(const Transcripts::OnRemark& on_remark) : on_remark_(on_remark) {}

  bool take(const Json& record) {
    if (is_a_real_reply(record)) {
      take_reply(record);
    } else if (view_of(record["subtype"]) == "local_command") {
      settle_command(view_of(record["content"]));
    } else if (const std::string message = user_message_in(record); !text::is_blank(message)) {
      take_message(message, time_of(record));
    }
    return goes_on_;
  }

  void release_command() {
    if (!command_.empty()) {
      say({.text = std::exchange(command_, ""), .at = command_at_});
    }
  }

 private:
  void settle_command(std::string_view next_message) {
    if (next_message.starts_with("<local-command-")) {
      command_.clear();
    }
    release_command();
  }

  void take_reply(const Json& record) {
    release_command();
    const Json content = record["message"]["content"];
    say({.speaker = Speaker::agent, .text = view_of(content)});
    for (const Json& block : items(content)) {
      if (view_of(block["type"]) == "text") {
        say({.speaker = Speaker::agent, .text = view_of(block["text"])});
      } else if (view_of(block["name"]) == report_tool) {
        say({.speaker = Speaker::agent, .text = read_answer(as_text(block["input"])).reply});
      }
    }
  }

  void take_message(std::string_view message, std::optional<WallTime> at) {
    constexpr std::array noise{"[Request interrupted", "<local-command-", "<bash-stdout>",
                               "<bash-stderr>", "<task-notification>"};
    settle_command(message);
    if (message.starts_with("<command-name>") || message.starts_with("<command-message>")) {
      command_ = text::trim(std::string(inside(message, "command-name"))
                                .append(" ")
                                .append(inside(message, "command-args")));
      command_at_ = at;
    } else if (message.starts_with("<bash-input>")) {
      say({.text = std::string("!").append(inside(message, "bash-input")), .at = at});
    } else if (std::ranges::none_of(
                   noise, [&](const char* start) { return message.starts_with(start); })) {
      say({.text = message, .at = at});
    }
  }

  void say(const Remark& remark) {
    goes_on_ = goes_on_ && (text::is_blank(remark.text) || on_remark_(remark));
  }

  const Transcripts::OnRemark& on_remark_;
  bool goes_on_ = true;
  std::string command_;
  std::optional<WallTime> command_at_;
};

class ClaudeTranscripts : public Transcripts {
 public:
  std::optional<Outline> outline(const std::string& /*id*/, const os::Path& file,
                                 const IsWanted& is_wanted) override {
    os::LineFile lines(file);
    Outline found;
    bool is_a_subagents = false;
    // The folder's name will not do for the path, since several encode to one.
    lines.read_forwards(max_record_bytes, [&](std::string_view line) {
      const Json record = parse_record(parser_, line);
      found.path = text_of(record["cwd"]);
      found.is_interactive = is_from_a_terminal(record);
      is_a_subagents = is_true(record["isSidechain"]);
      return found.path.empty();
    });
    if (found.path.empty() || is_a_subagents || !is_wanted(found.path)) {
      return std::nullopt;
    }
    Tail tail{found};
    lines.read_backwards(max_tail_record_bytes, [&](std::string_view line) {
      if (tail.could_learn_from(line)) {
        tail.learn(parse_record(parser_, line));
      }
      tail.pass(line);
      return tail.wants_more();
    });
    return found;
  }

  void read(const os::Path& file, const OnRemark& on_remark) override {
    Dialogue dialogue(on_remark);
    os::LineFile(file).read_forwards(max_record_bytes, [&](std::string_view line) {
      return dialogue.take(parse_record(parser_, line));
    });
    dialogue.release_command();
  }

  void skim(const os::Path& file, const text::Sieve& sieve, const OnRemark& on_remark) override {
    bool goes_on = true;
    const OnRemark on_users = [&](const Remark& remark) {
      return goes_on = remark.speaker != Speaker::user || on_remark(remark);
    };
    os::LineFile(file).read_found(
        max_record_bytes, std::bind_front(&text::Sieve::find, sieve), [&](std::string_view line) {
          if (mentions(line, "\"user\"") || mentions(line, "\"queued_command\"")) {
            Dialogue dialogue(on_users);
            dialogue.take(parse_record(parser_, line));
            dialogue.release_command();
          }
          return goes_on;
        });
  }

  std::vector<Request> requests(const os::Path& file, WallTime since) override {
    std::vector<Request> found;
    add_requests(file, since, found);
    std::error_code none;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(
             file.parent_path() / file.stem() / "subagents", none)) {
      if (entry.path().extension() == ".jsonl" && entry.is_regular_file(none)) {
        add_requests(entry.path(), since, found);
      }
    }
    return found;
  }

 private:
  void add_requests(const os::Path& file, WallTime since, std::vector<Request>& found) {
    if (!is_written_since(file, since)) {
      return;
    }
    os::LineFile(file).read_backwards(max_tail_record_bytes, [&](std::string_view line) {
      if (!mentions(line, "\"output_tokens\"")) {
        return true;
      }
      const Json record = parse_record(parser_, line);
      const Json usage = record["message"]["usage"];
      const auto at = view_of(record["type"]) == "assistant" ? time_of(record) : std::nullopt;
      if (at && at >= since && !view_of(record["entrypoint"]).starts_with("sdk")) {
        found.push_back(
            {text_of(record["message"]["id"]),
             *at,
             {count_of(usage["input_tokens"]) + count_of(usage["cache_creation_input_tokens"]),
              count_of(usage["cache_read_input_tokens"]), count_of(usage["output_tokens"])}});
      }
      return !at || at >= since;
    });
  }

  simdjson::dom::parser parser_;
};

}  // namespace

std::unique_ptr<Transcripts> transcripts() {
  return std::make_unique<ClaudeTranscripts>();
}

}  // namespace cmdq::agents::claude
