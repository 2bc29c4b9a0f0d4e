#include "core/agents/codex/calls.hpp"

#include "core/agents/reader.hpp"
#include "core/agents/stream_json.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents::codex {
namespace {

// A command's result begins with a few lines of the client's, some of which differ every time.
struct CommandResult {
  explicit CommandResult(std::string_view result) : output(result) {
    constexpr std::string_view heading = "\nOutput:\n";
    if (const auto end = result.find(heading); end != std::string_view::npos) {
      const std::string_view head = result.substr(0, end + 1);
      output.remove_prefix(end + heading.size());
      is_running = text::contains(head, "Process running");
      has_failed = text::contains(head, "with code ") && !text::contains(head, "with code 0\n");
    }
  }

  std::string_view output;
  bool is_running = false;
  bool has_failed = false;
};

// The sandbox has no word of its own, so this goes by what the system says on Linux and on macOS.
// A command that succeeds may merely be printing a log, unless one of its own programs complains.
bool is_refusal(const std::string& command, const CommandResult& result) {
  const auto is_own = [&](const std::string& line) {
    const std::string speaker = line.substr(0, line.find(": "));
    return speaker == "fatal" || speaker == "error" || speaker.ends_with("sh") ||
           text::contains(command, speaker + ' ');
  };
  for (const std::string_view words :
       {"Read-only file system", "read-only file system", "Operation not permitted"}) {
    for (const std::string& line : text::contains(result.output, words)
                                       ? text::split(result.output, '\n')
                                       : std::vector<std::string>()) {
      if (result.has_failed || (line.ends_with(words) && is_own(line))) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

void Calls::take_call(const std::string& id, const std::string& tool, std::string_view arguments) {
  if (in_flight_.size() < max_remembered_calls) {
    simdjson::dom::parser parser;
    in_flight_[id] = {.tool = tool,
                      .command = text_of(parse_record(parser, arguments)["cmd"]),
                      .fingerprint = std::hash<std::string>()(tool + std::string(arguments))};
  }
}

void Calls::take_result(const std::string& id, std::string_view text, WallTime at) {
  const auto found = in_flight_.extract(id);
  if (!found) {
    return;
  }
  const Call& call = found.mapped();
  const CommandResult result(text);
  const bool is_edit = text.starts_with("patch rejected");
  if (is_edit || is_refusal(call.command, result)) {
    remember({.tool = is_edit ? "edit" : "command", .subject = call.command}, refused_);
  }
  // The client cannot wait long in one call, so it polls even a build that is silent for minutes.
  if (result.is_running && result.output.empty()) {
    if (at < wait_counted_at_ + std::chrono::minutes(1)) {
      return;
    }
    wait_counted_at_ = at;
  }
  repeats_in_a_row_ =
      repeats_.take(call.fingerprint, fingerprint_of_result(result.output, result.has_failed));
  last_call_ = brief(call.command.empty() ? call.tool : "command: " + call.command);
}

}  // namespace cmdq::agents::codex
