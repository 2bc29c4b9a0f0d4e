#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/agents/adapter.hpp"

// Asking a client for its version and for the login that it would use, before it is given a task.
// A list of variables cannot know every way to a bill, but the client does.
namespace cmdq::agents {

constexpr Seconds inquiry_timeout{20};

// The client is started as a run would be. Unless the project has a say in the answer, it starts in
// `neutral_directory`, so that one answer serves many projects.
struct Inquiry {
  Invocation invocation;
  std::string fingerprint;  // It changes with all that is known to change the answer.
  Seconds timeout = inquiry_timeout;
};
Inquiry inquiry_for(Setup setup, const os::Path& neutral_directory);

// Whether the client's input can be closed, given its output so far.
bool has_heard_enough(Agent agent, std::string_view output);

struct InquiryEnd {
  std::string output;
  std::string error_output;
  std::optional<int> code;  // Unset if the time ran out.
  Seconds timeout = inquiry_timeout;
};
ClientReport read_report(Agent agent, const InquiryEnd& end, WallTime now);

// Asks, and waits for the answer.
ClientReport ask_client(const Setup& setup, const os::Path& neutral_directory, WallTime now);

// Only the version, which needs no login. Throws std::runtime_error if the client does not say.
std::string ask_version(const Setup& setup);

// Set if the version is known, and older than the oldest that cmdq accepts.
std::optional<Blocker> judge_version(Agent agent, const std::string& version);
// Why no task may be given to that client, if so.
std::optional<Blocker> judge_report(const Setup& setup, const ClientReport& report);
// Whether api_billing is all that stands in the way.
bool wants_api_billing(const Blocker& blocker);

// Whether it can still be relied on, given that its fingerprint has not changed.
bool is_fresh(const ClientReport& report, WallTime now);

}  // namespace cmdq::agents
