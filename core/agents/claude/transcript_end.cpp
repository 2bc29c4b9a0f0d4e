#include "core/agents/claude/transcript_end.hpp"

#include "core/agents/json_fields.hpp"
#include "core/os/process.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::agents::claude {
namespace {

constexpr std::size_t tail_bytes = std::size_t{256} << 10U;

std::optional<TurnError> error_in(std::string_view line, WallTime began) {
  const auto record = nlohmann::json::parse(line, nullptr, false);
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

std::optional<std::string> mode_at_exit(const os::Path& transcript) {
  std::string mode;
  for (const std::string& line : text::split(os::read_tail(transcript, tail_bytes), '\n')) {
    const auto record = nlohmann::json::parse(line, nullptr, false);
    if (text_field(record, "type") == "permission-mode") {
      mode = text_field(record, "permissionMode");
    } else if (field(record, "isApiErrorMessage") == true) {
      mode.clear();
    }
  }
  return mode.empty() ? std::nullopt : std::optional(mode);
}

}  // namespace cmdq::agents::claude
