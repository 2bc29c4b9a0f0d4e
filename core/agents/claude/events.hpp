#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/queue/hold.hpp"
#include "core/queue/ledger.hpp"

// The lines of `claude -p --output-format stream-json`, reduced to what bears on a verdict.
// A missing text field is empty.
namespace cmdq::agents::claude {

struct ToolCall {
  std::string id;
  std::string tool;
  std::string subject;
  std::size_t fingerprint = 0;  // Of the tool, its input and the subagent that calls it.
};

// Begins each turn.
struct Init {
  std::string session_id;
  std::string model;
  std::string cwd;
  bool asks_for_report = false;
  std::vector<std::string> failed_servers;
};

// Real output of the model.
struct ModelOutput {
  bool from_subagent = false;
  std::vector<ToolCall> calls;
  std::string text;
  std::string report;      // As JSON, if it tries to give one.
  std::string message_id;  // Each block of a message repeats its tokens.
  Tokens tokens;
};

// A failed request, which the client prints in the model's voice.
struct ApiError {
  bool from_subagent = false;
  std::string error;
  std::string api_error;
  std::string limit_kind;
  std::string limit_model;
  std::optional<WallTime> resets_at;
};

struct ToolResult {
  std::string call_id;
  bool has_failed = false;
  std::size_t fingerprint = 0;
};

struct ToolResults {
  std::vector<ToolResult> results;
};

struct PermissionDenied {
  std::string call_id;
};

// Its "rejected" status proves nothing by itself, and is left out.
struct RateLimit {
  bool using_overage = false;
  std::optional<WallTime> resets_at;
  Usage usage;
};

struct BackgroundTasks {
  std::size_t count = 0;
};

// Ends a turn. Its subtype says "success" even for errors, and is left out.
struct Result {
  bool is_error = true;
  std::string session_id;
  std::string text;
  std::string terminal_reason;
  std::string api_error;
  std::string startup_failure;
  std::int64_t http_status = 0;
  std::int64_t turns = 0;
  bool local_command = false;
  std::string report;  // As JSON, if one has fitted the schema.
  std::vector<ToolCall> denied;
  std::optional<Tokens> tokens;  // Since the last result, with those that no event shows.

  bool gave_up_on_report() const { return terminal_reason == "structured_output_retry_exhausted"; }
};

// std::monostate stands for any other line, including one that is not JSON.
using Event = std::variant<std::monostate, Init, ModelOutput, ApiError, ToolResults,
                           PermissionDenied, RateLimit, BackgroundTasks, Result>;

// `now` dates usage figures that carry no time of their own.
Event parse_event(std::string_view line, WallTime now);

}  // namespace cmdq::agents::claude
