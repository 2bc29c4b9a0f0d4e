#include "core/agents/interactive/transcript_end.hpp"

#include "core/agents/json_fields.hpp"
#include "core/os/process.hpp"
#include "core/text/text.hpp"
#include "core/text/time_patterns.hpp"
#include "core/text/times.hpp"

namespace cmdq::agents {
namespace {

constexpr std::size_t tail_bytes = std::size_t{256} << 10U;
constexpr std::string_view wait_command = "/rate-limit-options";

std::optional<TurnError> error_in(std::string_view line, WallTime began) {
  const auto record = parse_json(line);
  if (field(record, "isApiErrorMessage") != true || field(record, "isSidechain") == true ||
      text::parse_rfc3339(text_field(record, "timestamp")) < began) {
    return std::nullopt;
  }
  const auto& reset = field(field(field(record, "apiErrorParams"), "rate_limit_info"), "resetsAt");
  const bool is_limit = text_field(record, "apiError") == "usage_limit_reached";
  return TurnError{.is_limit = is_limit,
                   .resets_at = is_limit && reset.is_number()
                                    ? from_epoch_seconds(reset.get<double>())
                                    : std::nullopt};
}

// What the client itself has told the person in this record, if anything.
std::string notice_in(std::string_view line) {
  constexpr std::string_view command_output = "<local-command-stdout>";
  const auto record = parse_json(line);
  if (text_field(record, "type") == "system") {
    return text_field(record, "content");
  }
  const std::string message = text_field(field(record, "message"), "content");
  return message.starts_with(command_output) ? message.substr(command_output.size()) : "";
}

}  // namespace

TurnError error_of_turn(const os::Path& transcript, WallTime began) {
  std::optional<TurnError> error;
  os::poll_until(Seconds(3), [&] {
    for (const std::string& line : text::split(os::read_tail(transcript, tail_bytes), '\n')) {
      if (const auto found =
              text::contains(line, "isApiErrorMessage") ? error_in(line, began) : std::nullopt) {
        error = found;
      }
    }
    return error.has_value();
  });
  return error.value_or(TurnError());
}

bool declines_wait(std::string_view notice) {
  return notice.starts_with("Automatic continue cancelled") && text::contains(notice, wait_command);
}

bool has_declined_wait(const os::Path& transcript) {
  WallTime reset{};
  bool is_declined = false;
  for (const std::string& line : text::split(os::read_tail(transcript, tail_bytes), '\n')) {
    const WallTime named_reset =
        text::contains(line, "isApiErrorMessage")
            ? error_in(line, WallTime()).value_or(TurnError()).resets_at.value_or(WallTime())
            : WallTime();
    if (named_reset != WallTime()) {
      // A prompt that fails on the same limit does not start the client's wait again.
      is_declined = is_declined && std::chrono::abs(named_reset - reset) <= same_reset;
      reset = named_reset;
    } else if (text::contains(line, wait_command) && declines_wait(notice_in(line))) {
      is_declined = true;
    }
  }
  return is_declined;
}

std::optional<std::string> mode_at_exit(const os::Path& transcript) {
  std::string mode;
  for (const std::string& line : text::split(os::read_tail(transcript, tail_bytes), '\n')) {
    const auto record = parse_json(line);
    if (text_field(record, "type") == "permission-mode") {
      mode = text_field(record, "permissionMode");
    } else if (field(record, "isApiErrorMessage") == true) {
      mode.clear();
    }
  }
  return mode.empty() ? std::nullopt : std::optional(mode);
}

}  // namespace cmdq::agents
